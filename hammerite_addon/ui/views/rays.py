"""The line of sight through a pixel of the region, in metres."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from bpy.types import Context
from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d

from ...core.arrays.indexing import Array
from ...scene.units import metres_per_unit
from .shown import shown_cut, shown_cutaway


class Ray(NamedTuple):
    origin: Array
    direction: Array
    """A unit vector."""
    reach: float = np.inf


def pixel_ray(context: Context, pixel: Sequence[float]) -> Ray:
    view = context.region, context.region_data, pixel
    origin = np.array(region_2d_to_origin_3d(*view)) * metres_per_unit(context.scene)
    direction = np.array(region_2d_to_vector_3d(*view))
    if context.region_data.is_orthographic_side_view and not context.region_data.is_perspective:
        # The origin is far behind the view, so that rounding in its direction would put things in the wrong place.
        direction = direction.round(6)
    return Ray(origin, direction)


def shown_ray(context: Context, pixel: Sequence[float]) -> Ray:
    """The part of it that passes through what the view shows: from a floorplan's slice on, or under a cutaway's."""
    origin, direction, _ = ray = pixel_ray(context, pixel)
    plan = shown_cut(context)
    if (cut := plan or shown_cutaway(context)) is None:
        return ray
    height = float(cut.heights(origin))
    distance = -height / (direction[cut.axis] or 1e-30)
    if plan or (height > 0 and direction[cut.axis] < 0):
        return Ray(origin + distance * direction, direction)
    return ray._replace(reach=0 if height > 0 else distance if distance > 0 else np.inf)
