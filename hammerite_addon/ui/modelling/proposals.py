"""What a click or a drag would do, for each tool."""

import numpy as np
from bpy.types import Context

from ...core.arrays.indexing import Array
from ...core.geometry.tolerances import TOUCH
from ...core.level.graph import Graph
from ...core.modelling.openings import Cut, drawn_on, partition_at, plan_cut
from ...core.modelling.picking import WallHit, wall_near, wall_on_ray, wall_outline
from ...core.modelling.snapping import plane_behind, straightened
from ...core.problems.errors import HammeriteError
from ...scene.modelling.brushes import editable_brushes
from ...scene.modelling.clipping import cross_section
from ...scene.units import metres_per_unit
from ...scene.view_settings import cut_of
from ..views.sidebar import measure
from .gesture import Stroke
from .pointer import graph_to_point_at, mouse_ray, passage_under, point_on_plane, wall_under
from .sketch import Pixel, Proposal

_STEP = 0.1
_UP = np.array([0.0, 0.0, 1.0])
_PICK_PIXELS = 12
_HALF_A_WALL = 0.5
_SILL = 0.9
_MOST_SECTIONS = 50


def propose_opening(context: Context, stroke: Stroke) -> Proposal:
    try:
        return _propose_cut(context, stroke)
    except HammeriteError:
        if passage_under(context, stroke.start) is None:
            raise
        # Here the mouse rests after every cut, where a complaint would look as if the cut had failed.
        return Proposal()


def _propose_cut(context: Context, stroke: Stroke) -> Proposal:
    graph, tools, scale = graph_to_point_at(context), context.scene.hammerite_tools, metres_per_unit(context.scene)
    if (hit := _wall_to_work_on(context, stroke.start)) is None:
        return Proposal()
    offset, on_floor = np.zeros(2), tools.opening == "DOORWAY"
    size = np.array(tools.doorway_metres if on_floor else tools.window_metres)
    edge_on = _is_from_above(context) and abs(hit.normal[2]) < 0.5
    if edge_on and not on_floor:
        offset[1] = _rise_to_sill(graph, hit, size[1])
    end = point_on_plane(context, stroke.end, hit.point, _UP if edge_on else hit.normal) if stroke.end else None
    reach = size.max() if end is None else max(size.max(), float(np.linalg.norm(end - hit.point)))
    partition = partition_at(graph, hit.point, hit.normal, 2 * (reach + abs(offset[1])))
    if end is not None:
        drawn, middle, reaches_floor = drawn_on(partition, end, _STEP if stroke.stepped else 0)
        if edge_on:
            size[0], offset[0] = drawn[0], middle[0]
        else:
            size, offset, on_floor = drawn, middle, reaches_floor
    cut = plan_cut(partition, size, offset, on_floor, tools.arched)
    width, height = np.ptp(cut.outline, axis=0)
    settings = {"width": width / scale, "height": height / scale, "offset": offset / scale, "on_floor": cut.on_floor}
    settings |= {"arched": tools.arched, "door": tools.door, **_wall_settings(context, hit)}
    return Proposal(f"{measure(context.scene, width)} × {measure(context.scene, height)}", _wire(cut), settings)


def _rise_to_sill(graph: Graph, hit: WallHit, height: float) -> float:
    """A click from above gives no height, so a window gets the usual sill, unless the slice would pass over it."""
    floor = wall_on_ray(graph, hit.point - 10 * TOUCH * hit.normal, -_UP)
    return _SILL + height / 2 - floor.distance if floor and floor.distance < _SILL + height else 0.0


def _wire(cut: Cut) -> Array:
    return cut.vertices[[(face[corner - 1], vertex) for face in cut.faces for corner, vertex in enumerate(face)], :]


def propose_snap(context: Context, stroke: Stroke) -> Proposal:
    graph = graph_to_point_at(context)
    if (hit := _wall_to_work_on(context, stroke.start)) is None:
        return Proposal()
    outline = wall_outline(graph, hit)
    if stroke.end is None:
        plane = plane_behind(graph, hit)
    elif (other := _wall_to_work_on(context, stroke.end)) and abs(other.normal @ hit.normal) > 0.5:
        plane = graph.rooms.walls.values.plane[other.wall]
    else:
        return Proposal("Drag to a wall that runs the same way", outline)
    if plane is None:
        return Proposal("No wall lies behind this one. Drag to the wall that it should line up with", outline)
    moves = (plane[3] - outline @ plane[:3])[..., None] * hit.normal / (hit.normal @ plane[:3])
    if (distance := np.linalg.norm(moves, axis=2).max()) <= TOUCH / 10:
        return Proposal("It is already in line", outline)
    segments = np.concatenate([outline, outline + moves, np.stack([outline, outline + moves], axis=2)[:, 0]])
    settings = {"plane": plane / (1, 1, 1, metres_per_unit(context.scene)), **_wall_settings(context, hit)}
    return Proposal(f"Move by {measure(context.scene, distance)}", segments, settings)


def propose_texture(context: Context, stroke: Stroke) -> Proposal:
    graph, material = graph_to_point_at(context), context.scene.hammerite_tools.material
    if (hit := wall_under(context, stroke.end or stroke.start)) is None:
        return Proposal()
    outline = wall_outline(graph, hit)
    if material is None:
        return Proposal("Choose a material in the tool's settings", outline)
    return Proposal(material.name, outline, {"material": material.name_full, **_wall_settings(context, hit)})


def propose_clip(context: Context, stroke: Stroke) -> Proposal:
    if not (brushes := editable_brushes(context.selected_objects)):
        raise HammeriteError("Select the brushes to clip first")
    if stroke.end is None:
        return Proposal("Drag a line across the selected brushes")
    scale, middle = metres_per_unit(context.scene), np.add(stroke.start, stroke.end) / 2
    # The cut stands square on the surface that it is drawn on, so that perspective does not tilt it.
    anchor, facing = np.array(brushes[0].matrix_world.translation) * scale, _UP
    if context.region_data.is_orthographic_side_view:
        facing = -mouse_ray(context, middle)[1]
    elif hit := wall_under(context, middle):
        anchor, facing = hit.point, -hit.normal
    start, end = (point_on_plane(context, each, anchor, facing) for each in (stroke.start, stroke.end))
    if start is None or end is None or np.linalg.norm(end - start) < TOUCH:
        return Proposal("Draw the line on a floor or a wall")
    point, normal = straightened(start, end, facing, _STEP if stroke.stepped else 0)
    line = np.array([[each - (each - point) @ normal * normal for each in (start, end)]])
    sections = [cross_section(context.scene, obj, point, normal) for obj in brushes[:_MOST_SECTIONS]]
    return Proposal("", np.concatenate([line, *sections]), {"point": point / scale, "normal": normal})


def _is_from_above(context: Context) -> bool:
    return not context.region_data.is_perspective and abs(context.region_data.view_matrix[2][2]) > 0.999


def _wall_to_work_on(context: Context, mouse: Pixel) -> WallHit | None:
    """From straight above, upright walls are lines at the floorplan's height, and those come before the floor."""
    floor = wall_under(context, mouse)
    if not _is_from_above(context):
        return floor
    here, beside = mouse_ray(context, mouse)[0], mouse_ray(context, (mouse[0] + _PICK_PIXELS, mouse[1]))[0]
    reach = max(float(np.linalg.norm(beside - here)), 0 if floor else _HALF_A_WALL)
    point = np.append(here[:2], cut_of(context.scene, "TOP").depth)
    return wall_near(graph_to_point_at(context), point, reach) or floor


def _wall_settings(context: Context, hit: WallHit) -> dict[str, Array]:
    return {"point": hit.point / metres_per_unit(context.scene), "normal": hit.normal}
