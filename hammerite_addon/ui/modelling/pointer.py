"""What is under the mouse. Positions are the window's pixels, as in events."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Context
from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d

from ...core.arrays.indexing import Array
from ...core.level.graph import Graph
from ...core.modelling.picking import WallHit, wall_on_ray
from ...core.problems.errors import HammeriteError
from ...scene.units import metres_per_unit
from ..names.pointing import portal_under
from ..views.shown import shown_graph


def mouse_ray(context: Context, window_xy: Sequence[float]) -> tuple[Array, Array]:
    """Its origin, in metres, and its unit direction."""
    region = context.region
    view = region, context.region_data, (window_xy[0] - region.x, window_xy[1] - region.y)
    origin = np.array(region_2d_to_origin_3d(*view)) * metres_per_unit(context.scene)
    return origin, np.array(region_2d_to_vector_3d(*view))


def graph_to_point_at(context: Context) -> Graph:
    if (graph := shown_graph(context)) is None:
        raise HammeriteError("There are no walls yet. Add a room, and rebuild")
    return graph


def wall_under(context: Context, window_xy: Sequence[float]) -> WallHit | None:
    graph = shown_graph(context)
    return wall_on_ray(graph, *mouse_ray(context, window_xy)) if graph else None


def passage_under(context: Context, window_xy: Sequence[float]) -> int | None:
    """The key of the doorway or window whose aperture the mouse is on."""
    if (graph := shown_graph(context)) is None:
        return None
    portal = portal_under(context, graph, window_xy[0] - context.region.x, window_xy[1] - context.region.y)
    ends = graph.portal_rooms[(graph.portals.id == portal) & graph.portals.aperture].ravel()
    return next(iter(graph.rooms.brush[ends[graph.room_brushes.passage[ends]]].tolist()), None)


def point_on_plane(context: Context, window_xy: Sequence[float], point: Array, normal: Array) -> Array | None:
    """Where the mouse is on the plane through a point, unless it looks away from the plane or along it."""
    origin, direction = mouse_ray(context, window_xy)
    if abs(slope := direction @ normal) < 1e-3:
        return None
    distance = (point - origin) @ normal / slope
    return origin + distance * direction if distance > 0 or not context.region_data.is_perspective else None
