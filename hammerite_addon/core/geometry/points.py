"""Points as callers give them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays.indexing import Array
from ..problems.errors import HammeriteError


def as_points(points: ArrayLike) -> Array:
    """(n, 3) finite numbers, or an error that names the first bad point."""
    rows = _numbers(points)
    if rows.shape == (0,):
        return np.zeros((0, 3))
    if rows.shape[1:] != (3,):
        listed = points if isinstance(points, list | tuple) else ()
        bad = next((number for number, point in enumerate(listed, 1) if _numbers(point).shape != (3,)), None)
        where = f", but point {bad} is not" if bad else ""
        raise HammeriteError(f"The points must be a list of [x, y, z], each of three numbers{where}")
    if not np.isfinite(rows).all():
        raise HammeriteError(f"Point {np.isfinite(rows).all(axis=1).argmin() + 1} is not finite")
    return rows


def _numbers(values: Any) -> Array:
    """An array of floats, with no axes if the values are ragged or not all numbers."""
    try:
        found = np.asarray(values)
    except ValueError:
        return np.zeros(())
    return found.astype(float, copy=False) if found.dtype.kind in "iuf" else np.zeros(())
