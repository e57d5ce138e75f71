"""Draw: a base that is dragged out or clicked corner by corner, and then pulled to its height."""

from math import atan2
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Context, Operator, UILayout, WorkSpaceTool
from mathutils import Matrix

from ...core.arrays.indexing import Array
from ...core.geometry.tolerances import TOUCH
from ...core.level.graph import Graph
from ...core.modelling import shapes
from ...core.modelling.partitions import THROUGH, WallFrame
from ...core.modelling.picking import WallHit
from ...core.modelling.projection import surface_axes
from ...core.plan.slicing import Cut, wall_lines
from ...core.plan.storeys import STOREY_HEIGHT, storey_at
from ...core.problems.errors import HammeriteError
from ...scene.units import metres_per_unit
from ...scene.view_settings import cut_of
from ..views.memo import remembered
from ..views.shown import shown_cutaway, shown_graph, storeys_of
from .adding import SHAPES
from .gesture import AT_ONCE, PRESS, Gesture, GestureTool, hover
from .pointer import (
    axis_cut,
    distance_along,
    graph_to_point_at,
    magnet_at,
    mouse_ray,
    pixel_size,
    point_on_plane,
    point_on_slice,
    travel_along,
    wall_under,
)
from .sketch import cross_at, wire
from .strokes import Pixel, Proposal, Stroke

_UP = np.array([0.0, 0.0, 1.0])
_SUNKEN = 1.0
"""A floor further than this under the sliced storey's belongs to another."""
_GHOST_RANGE = 10.0
_RISER = 0.18
_CLOSING_PIXELS = 8
_SNAPPING = "Ctrl: snapping    Shift: finer    Digits, Tab: type lengths"


class _Base(NamedTuple):
    """What has been drawn so far, in metres."""

    facing: Array
    """Of the surface that it is on: towards the air, and level or plumb."""
    normal: Array
    """That surface's own, which may lean."""
    corners: Array
    dragged: bool = False
    """It is a rectangle, dragged from its first corner to its third."""
    closed: bool = False

    def closed_off(self) -> "_Base":
        """On a slope it sinks until no corner is in the air, so that a chimney meets its roof all round."""
        gaps = (self.corners - self.corners[0]) @ self.normal / (self.facing @ self.normal)
        return self._replace(corners=self.corners - round(gaps.max(), 6) * self.facing, closed=True)


class HAMMERITE_OT_draw(Gesture, Operator):
    """Drag out a brush's base, or click the corners of any outline, then pull its height and click"""

    bl_idname = "hammerite.draw"
    bl_label = "Draw"
    bl_options: set[str] = set()  # the operator that adds the brush has the undo step and the redo panel
    hint = f"Drag: a base    Click: the first corner of an outline    {_SNAPPING}"

    @staticmethod
    def propose(context: Context, stroke: Stroke) -> Proposal:
        if stroke.stage is None:
            return _propose_start(context, stroke)
        return (_propose_height if stroke.stage.closed else _propose_corner)(context, stroke, stroke.stage)

    def take_up(self, _: Context, settings: dict[str, Any]) -> set[str]:
        settings = dict(settings)
        return set(getattr(bpy.ops.hammerite, settings.pop("operator"))("EXEC_DEFAULT", True, **settings))

    def act(self, _: Context) -> None:
        raise HammeriteError("Draw needs the mouse. Scripts add brushes with add_box, add_prism and their kin")


def _surface_under(context: Context, mouse: Pixel) -> tuple[Array, Array]:
    """A point, and the normal towards the air: on the wall or floor that shows there, or else on the storey's floor."""
    hit, cut = wall_under(context, mouse), axis_cut(context)
    if cut and cut.axis != 2:
        point = point_on_slice(context, mouse, cut)
        point[cut.axis] = cut.depth
        return point, -mouse_ray(context, mouse).direction.round()
    found = storeys_of(shown_graph(context))
    floor = found[storey_at(found, cut_of(context.scene, "TOP").depth)].floor
    if hit and (hit.point[2] > floor - _SUNKEN or not (cut or _is_seen_through_floor(context, hit, floor))):
        return hit.point, -hit.normal
    if (on_floor := point_on_plane(context, mouse, floor * _UP, _UP)) is None:
        raise HammeriteError("Point at a floor or a wall")
    return on_floor, _UP


def _is_seen_through_floor(context: Context, hit: WallHit, floor: float) -> bool:
    """The cutaway of a storey that has no rooms yet shows those below. A street, though, is part of every storey."""
    rooms = graph_to_point_at(context).rooms
    return shown_cutaway(context) is not None and rooms.box[rooms.walls.owners[hit.wall], 5] < floor + TOUCH


def _on_surface(context: Context, stroke: Stroke, point: Array, facing: Array) -> tuple[Array, Array]:
    """Where the stroke ends on the plane through a point, after snapping, and its guides."""
    end = point_on_plane(context, stroke.at, point, facing)
    if end is None:
        raise HammeriteError("Point nearer to where you began")
    return magnet_at(context, stroke, end, guided=True).pull(end, surface_axes(facing))


def _propose_start(context: Context, stroke: Stroke) -> Proposal:
    point, normal = _surface_under(context, stroke.start)
    facing = WallFrame.on_wall(point, normal, np.eye(3)[0]).axes[THROUGH]
    axes = surface_axes(facing)
    start, guides = magnet_at(context, stroke, point, guided=True).pull(point, axes)
    start = start + facing * ((point - start) @ normal) / (facing @ normal)
    guides = np.concatenate([guides, _next_storey(context, point)])
    if stroke.end is None:
        return Proposal(
            "", cross_at(context, start, axes), guides=guides, next_stage=_Base(facing, normal, start[None])
        )
    end, more = _on_surface(context, stroke, start, facing)
    sides = stroke.with_typed(axes @ (end - start))
    outline = start + np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * sides @ axes
    base = _Base(facing, normal, outline, dragged=True).closed_off()
    flat = np.abs(sides).min() < 10 * TOUCH
    return Proposal(
        "Drag further. Shift snaps more finely" if flat else "",
        _loop(outline),
        lengths=[("", sides[0]), (" × ", sides[1])],
        guides=np.concatenate([guides, more]),
        next_stage=None if flat else base,
    )


def _next_storey(context: Context, point: Array) -> Array:
    """On the plan of an upper floor or a cellar, the walls about a point of the storey that is nearer the ground."""
    graph, cut = shown_graph(context), axis_cut(context)
    if graph is None or cut is None or cut.axis != 2:
        return np.empty((0, 2, 3))
    found = storeys_of(graph)
    here, ground = storey_at(found, cut.depth), storey_at(found, _SUNKEN)
    if here == ground:
        return np.empty((0, 2, 3))
    x, y = (point[:2] / _GHOST_RANGE).round() * _GHOST_RANGE
    return _walls_about(graph, found[here + np.sign(ground - here)].depth, x, y)


@remembered(2)
def _walls_about(graph: Graph, depth: float, x: float, y: float) -> Array:
    box, reach = graph.rooms.box, 1.5 * _GHOST_RANGE
    near = ((box[:, :2] < (x + reach, y + reach)) & (box[:, 3:5] > (x - reach, y - reach))).all(axis=1)
    return wall_lines(graph, Cut("TOP", depth), np.flatnonzero(near))


def _propose_corner(context: Context, stroke: Stroke, base: _Base) -> Proposal:
    corners, axes = base.corners, surface_axes(base.facing)
    hint = f"Click: a corner    First corner or Enter: close    Backspace: take one back    {_SNAPPING}"
    point, guides = _on_surface(context, stroke, corners[0], base.facing)
    reach = _CLOSING_PIXELS * pixel_size(context, point)
    length = float(np.linalg.norm(side := point - corners[-1]))
    if stroke.typed and stroke.typed[0] and length:
        # The mouse only gives the direction now, and a hand is not quite square.
        shares = axes @ side / length
        shares = shares.round() if np.abs(shares).max() > 0.995 else shares
        point, length, reach = corners[-1] + stroke.typed[0] * shares @ axes, stroke.typed[0], TOUCH
    closing = stroke.ending or np.linalg.norm(corners[[0, -1]] - point, axis=1).min() < reach
    if not closing:
        path = np.vstack([corners, point])
        drawn, guides = _loop(path)[:-1], np.concatenate([guides, _loop(path)[-1:]])
        return Proposal("", drawn, None, [("", length)], guides, base._replace(corners=path), hint)
    if len(corners) < 3:
        return Proposal(
            "Click the next corner", np.concatenate([_loop(corners), cross_at(context, point, axes)]), hint=hint
        )
    if shapes.crosses_itself(corners @ axes.T):
        return Proposal("The outline crosses itself. Backspace takes a corner back", _loop(corners), hint=hint)
    return Proposal("Close", _loop(corners), next_stage=base.closed_off(), hint=hint)


def _propose_height(context: Context, stroke: Stroke, base: _Base) -> Proposal:
    tools, corner, facing = context.scene.hammerite_tools, base.corners[2 if base.dragged else -1], base.facing
    height, guides = _usual_height(context, base), None
    if stroke.end:
        pointed = distance_along(context, stroke.end, corner, facing)
        top = corner + facing * (height + travel_along(context, stroke, corner, facing) if pointed is None else pointed)
        top, guides = magnet_at(context, stroke, top, guided=True).pull(top, facing[None])
        height = (top - corner) @ facing
    (height,) = stroke.with_typed([height])
    label = "Height " if facing[2] else "Depth "
    proposal = Proposal(
        lengths=[(label, height)], guides=guides, hint=f"Move: pull    Click or Enter: add it    {_SNAPPING}"
    )
    if abs(height) < 10 * TOUCH:
        return proposal._replace(text="Pull further")
    shape, matrix, settings = (_fitted_shape if base.dragged else _prism)(context, base, float(height))
    location = matrix.translation / metres_per_unit(context.scene)
    settings |= {"kind": tools.fill, "location": location, "rotation": matrix.to_euler()}
    settings["material"] = tools.material.name_full if tools.material else ""
    vertices = np.array(shape[0]) @ np.array(matrix.to_3x3()).T + matrix.translation
    return proposal._replace(segments=wire(vertices, shape[1]), settings=settings)


def _usual_height(context: Context, base: _Base) -> float:
    """Before it is pulled. Air goes into a wall or a ceiling, and a solid stands out from it."""
    tools, floor = context.scene.hammerite_tools, base.corners[0, 2]
    if base.facing[2] <= 0:
        return 1.0 if tools.fill == "SOLID" else -STOREY_HEIGHT
    if base.dragged and tools.shape == "STAIRS":
        above = (storey.floor - floor for storey in storeys_of(shown_graph(context)) if storey.floor > floor + _SUNKEN)
        return next(above, STOREY_HEIGHT)
    return STOREY_HEIGHT


def _fitted_shape(context: Context, base: _Base, height: float) -> tuple[shapes.Shape, Matrix, dict[str, Any]]:
    """The tool's shape, upright in the box that was drawn. Its Y runs into a wall, or the longer way of the drag."""
    tools, drag = context.scene.hammerite_tools, base.corners[2] - base.corners[0]
    along = -base.facing
    if base.facing[2]:
        axis = 1 if tools.shape in ("BOX", "CYLINDER") else int(np.abs(drag).argmax())
        axis = 1 - axis if (tools.shape, tools.fill) == ("ARCH", "SOLID") else axis
        along = np.eye(3)[axis] * (np.sign(drag[axis]) if tools.shape in ("WEDGE", "STAIRS") else 1)
    turn, diagonal = Matrix.Rotation(atan2(-along[0], along[1]), 4, "Z"), drag + height * base.facing
    size = np.abs(diagonal @ np.array(turn.to_3x3()))
    matrix = Matrix.Translation(base.corners[0] + diagonal / 2 - size[2] / 2 * _UP) @ turn
    operator = SHAPES[tools.shape]
    details = {"steps": max(round(size[2] / _RISER), 1)} if tools.shape == "STAIRS" else {}
    settings = {"operator": operator.bl_idname.partition(".")[2], "size": size / metres_per_unit(context.scene)}
    return operator.shape(tools.fill, size, **details), matrix, settings | details


def _prism(context: Context, base: _Base, height: float) -> tuple[shapes.Shape, Matrix, dict[str, Any]]:
    axes, scale = surface_axes(base.facing), metres_per_unit(context.scene)
    outline = (base.corners - base.corners[0]) @ axes.T
    matrix = Matrix.Translation(base.corners[0]) @ Matrix([*axes, base.facing]).transposed().to_4x4()
    corners = [{"name": "", "at": corner} for corner in (outline / scale).tolist()]
    return (
        shapes.prism(outline.tolist(), height),
        matrix,
        {"operator": "add_prism", "outline": corners, "height": height / scale},
    )


def _loop(corners: Array) -> Array:
    return np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)


class DrawTool(GestureTool, WorkSpaceTool):
    bl_idname = "hammerite.draw_tool"
    bl_label = "Draw"
    bl_description = HAMMERITE_OT_draw.__doc__
    bl_icon = "ops.mesh.polybuild_hover"
    bl_keymap = ((HAMMERITE_OT_draw.bl_idname, PRESS, AT_ONCE),)
    draw_cursor = hover(HAMMERITE_OT_draw)

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, _tool: WorkSpaceTool) -> None:
        tools = context.scene.hammerite_tools
        layout.row().prop(tools, "fill", expand=True)
        layout.prop(tools, "shape", text="")
        layout.prop(tools, "wall")
        layout.prop(tools, "material", text="", placeholder="No material")


CLASSES = (HAMMERITE_OT_draw,)
TOOLS = ((DrawTool, {"separator": True}),)
