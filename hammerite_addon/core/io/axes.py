"""Blender's axes, with Z up, and glTF's, with Y up. One is the other turned about X, so windings hold in both."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..arrays.indexing import Array

Up = Literal["Y", "Z"]


def to_y_up(vectors: ArrayLike) -> Array:
    """``(x, y, z)`` becomes ``(x, z, -y)``, along the last axis. A plane's fourth number stays."""
    return _turned(vectors, 1)


def to_axes(vectors: ArrayLike, up: Up) -> Array:
    """From Blender's axes."""
    return to_y_up(vectors) if up == "Y" else np.asarray(vectors, float)


def from_axes(vectors: ArrayLike, up: Up) -> Array:
    """To Blender's axes."""
    return _turned(vectors, -1) if up == "Y" else np.asarray(vectors, float)


def matrix_to_axes(matrix: ArrayLike, up: Up) -> Array:
    """A 4×4 transform that leads into Blender's axes, made to lead into these."""
    return to_axes(np.transpose(matrix), up).T


def _turned(vectors: ArrayLike, sign: int) -> Array:
    result = np.array(vectors, float)
    result[..., 1], result[..., 2] = sign * result[..., 2], -sign * result[..., 1]
    return result + 0.0  # no negative zeros
