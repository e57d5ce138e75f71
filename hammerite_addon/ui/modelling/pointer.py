"""What is under the mouse, of what the view shows. Positions are the window's pixels, as in events."""

import numpy as np
from bpy.types import Context

from ...core.arrays.indexing import Array
from ...core.level.graph import Graph
from ...core.modelling.magnets import Magnet
from ...core.modelling.picking import WallHit, wall_near, wall_on_ray
from ...core.plan.slicing import AXES, Cut
from ...core.problems.errors import HammeriteError
from ...scene.units import metres_per_unit
from ...scene.view_settings import cut_of
from ..names.pointing import portal_under
from ..views.grid import grid_step
from ..views.rays import Ray, pixel_ray, shown_ray
from ..views.shown import shown_graph
from ..views.sight import sight_of
from .strokes import Pixel, Stroke

PICK_PIXELS = 12
_MAGNET_PIXELS = 8
_HALF_A_WALL = 0.5
_GRID_ELEMENTS = {"INCREMENT", "GRID"}
_END_ON = 0.98


def in_region(context: Context, mouse: Pixel) -> tuple[float, float]:
    return mouse[0] - context.region.x, mouse[1] - context.region.y


def mouse_ray(context: Context, mouse: Pixel) -> Ray:
    return pixel_ray(context, in_region(context, mouse))


def pixel_size(context: Context, point: Array) -> float:
    """The metres that a pixel of the interface covers at a point."""
    sight = sight_of(context)
    return float(abs(sight.project(point[None])[1][0]) * sight.ui_scale / sight.zoom)


def axis_cut(context: Context) -> Cut | None:
    """The slice of an orthographic view along an axis, whether or not a floorplan is drawn at it."""
    view = context.region_data
    along = (name for name, axis in AXES.items() if not view.is_perspective and abs(view.view_matrix[2][axis]) > 0.9999)
    return next((cut_of(context.scene, name) for name in along), None)


def graph_to_point_at(context: Context) -> Graph:
    if (graph := shown_graph(context)) is None:
        raise HammeriteError("There are no walls yet. Draw a room first")
    return graph


def wall_under(context: Context, mouse: Pixel) -> WallHit | None:
    graph, ray = shown_graph(context), shown_ray(context, in_region(context, mouse))
    hit = wall_on_ray(graph, ray.origin, ray.direction) if graph else None
    return hit if hit and hit.distance <= ray.reach else None


def point_on_slice(context: Context, mouse: Pixel, cut: Cut) -> Array:
    return np.where(np.arange(3) == cut.axis, cut.level, mouse_ray(context, mouse).origin)


def wall_or_line_under(context: Context, mouse: Pixel, apertures: bool = False) -> WallHit | None:
    """Along an axis, walls are lines on the slice, and those come before the wall behind it."""
    hit, cut = wall_under(context, mouse), axis_cut(context)
    if cut is None:
        return hit
    point = point_on_slice(context, mouse, cut)
    # Within a wall, either side of it will do.
    in_air = hit is not None and is_in_box(graph_to_point_at(context), hit, point)
    reach = max(PICK_PIXELS * pixel_size(context, point), 0 if in_air else _HALF_A_WALL)
    return wall_near(graph_to_point_at(context), point, reach, cut.axis, apertures) or hit


def is_in_box(graph: Graph, hit: WallHit, point: Array) -> bool:
    """Whether the room that a ray has hit reaches as far back as the point where the ray began."""
    box = graph.rooms.box[graph.rooms.walls.owners[hit.wall]]
    return bool((box[:3] <= point).all() and (point <= box[3:]).all())


def passage_under(context: Context, mouse: Pixel) -> int | None:
    """The key of the doorway or window whose aperture the mouse is on."""
    if (graph := shown_graph(context)) is None:
        return None
    portal = portal_under(context, graph, *in_region(context, mouse))
    ends = graph.portal_rooms[(graph.portals.id == portal) & graph.portals.aperture].ravel()
    return next(iter(graph.rooms.brush[ends[graph.room_brushes.passage[ends]]].tolist()), None)


def point_on_plane(context: Context, mouse: Pixel, point: Array, normal: Array) -> Array | None:
    """Where the mouse is on the plane through a point, unless it looks away from the plane or along it."""
    origin, direction, _ = mouse_ray(context, mouse)
    if abs(slope := direction @ normal) < 1e-3:
        return None
    distance = (point - origin) @ normal / slope
    return origin + distance * direction if distance > 0 or not context.region_data.is_perspective else None


def distance_along(context: Context, mouse: Pixel, point: Array, axis: Array) -> float | None:
    """How far the mouse is along the line through a point. None for a line that is seen end on."""
    origin, direction, _ = mouse_ray(context, mouse)
    sight = point - origin if context.region_data.is_perspective else direction
    if abs(sight @ axis) > _END_ON * np.linalg.norm(sight) or abs(slope := direction @ axis) > 0.9999:
        return None
    return float((origin - point) @ (axis - slope * direction) / (1 - slope**2))


def travel_along(context: Context, stroke: Stroke, point: Array, axis: Array) -> float:
    """How far a drag has gone along that line. Where it is seen end on, up the screen is towards the viewer."""
    start, end = (distance_along(context, each, point, axis) for each in (stroke.start, stroke.at))
    if start is not None and end is not None:
        return end - start
    towards = -np.sign(mouse_ray(context, stroke.start).direction @ axis)
    rise = (stroke.at[1] - stroke.start[1]) / context.preferences.system.ui_scale
    return float(towards * rise * pixel_size(context, point))


def is_snapping(context: Context, stroke: Stroke) -> bool:
    """Ctrl turns Blender's snapping the other way, as it does in a transform."""
    return bool(context.tool_settings.use_snap != stroke.ctrl)


def magnet_at(context: Context, stroke: Stroke, point: Array, guided: bool = False) -> Magnet:
    """As Blender's snapping is set: its grid, and for its other targets, the lines of walls.

    A guided tool catches on those lines anyway, and on where a wall's other side would be, unless Ctrl turns it off.
    """
    snapping, elements = is_snapping(context, stroke), context.tool_settings.snap_elements
    step = grid_step(context) / (10 if stroke.shift else 1) if snapping and elements & _GRID_ELEMENTS else 0
    on_walls = snapping or not stroke.ctrl if guided else snapping and bool(elements - _GRID_ELEMENTS)
    reach = _MAGNET_PIXELS * pixel_size(context, point) if on_walls else 0
    return Magnet(shown_graph(context), step, reach, round(context.scene.hammerite_tools.wall_metres, 6) * guided)


def wall_settings(context: Context, point: Array, normal: Array) -> dict[str, Array]:
    """Those of ``base.OnWall``."""
    return {"point": point / metres_per_unit(context.scene), "normal": normal}
