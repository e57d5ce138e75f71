"""Align Texture: choosing walls, and moving their textures with the mouse and the keys."""

from collections.abc import Callable
from contextlib import ExitStack
from math import atan, degrees, pi, radians, tan
from typing import Any

import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty
from bpy.types import Context, Event, Operator, UILayout, WorkSpaceTool

from ...core.arrays.indexing import Array
from ...core.modelling.tiling import Tiling
from ...core.problems.errors import HammeriteError
from ...scene.modelling.editing import brush_to_edit
from ...scene.modelling.texturing import (
    TexturedWall,
    align_textures,
    carry_texture,
    select_wall,
    selected_walls,
    textured_wall,
    wall_of,
)
from ...scene.units import metres_per_unit
from ..views.batches import draw_all, in_level, lines
from ..views.shown import ALIGN_TOOL
from ..views.viewport import add_drawing
from .base import HIDDEN, ObjectEdit, OnWall
from .gesture import AT_ONCE, PRESS, Gesture, GestureTool, hover
from .pointer import is_snapping, magnet_at, pixel_size, point_on_plane, wall_settings, wall_under
from .strokes import Proposal, Stroke

_CATCH_PIXELS = 6
_NUDGE, _FINE_NUDGE = 1 / 8, 1 / 64
"""Of a repeat."""
_ANGLE_STEP, _FINE_ANGLE_STEP = radians(15), radians(1)
_CATCH_ANGLE = radians(2)
_MOST_BRUSHES_SHOWN, _MOST_FACES_SHOWN = 8, 64


class _Change:
    """Settings that move, turn, scale and shear a texture."""

    move: FloatVectorProperty(
        name="Move", description="Right and up the wall", size=2, subtype="XYZ_LENGTH", options={"SKIP_SAVE"}
    )
    angle: FloatProperty(name="Rotate", description="Anticlockwise", subtype="ANGLE", options={"SKIP_SAVE"})
    factors: FloatVectorProperty(
        name="Scale",
        description="Along the texture's own axes. -1 flips it",
        size=2,
        default=(1, 1),
        subtype="XYZ",
        options={"SKIP_SAVE"},
    )
    shear: FloatProperty(name="Shear", description="Lean it to its right", subtype="ANGLE", options={"SKIP_SAVE"})

    def change(self: Any, context: Context) -> Callable[[Tiling], Tiling]:
        metres = np.array(self.move) * metres_per_unit(context.scene)
        return lambda tiling: tiling.moved(metres).turned(self.angle).scaled(self.factors).sheared(self.shear)


class HAMMERITE_OT_drag_texture(Gesture, OnWall, _Change, Operator):
    bl_idname = "hammerite.drag_texture"
    bl_label = "Align Texture"
    bl_description = (
        "Click a wall to align its texture, or drag the texture.\n"
        "Shift+click adds a wall. Ctrl+click carries the active wall's texture on round the corner"
    )
    hint = (
        "Click: choose a wall    Shift+click: add one    Ctrl+click: carry the texture to it    Drag: move the texture"
    )

    click: EnumProperty(
        name="Click",
        description="What it does to the wall, before any change to the texture",
        items=(
            ("DRAG", "Drag", "Choose it, unless it is among the chosen"),
            ("CHOOSE", "Choose", "Choose it alone"),
            ("TOGGLE", "Toggle", "Add it to the chosen, or take it from them"),
            ("CARRY", "Carry", "Give it the active wall's texture, and choose it"),
        ),
        options=HIDDEN,
    )

    @staticmethod
    def propose(context: Context, stroke: Stroke) -> Proposal:
        if (hit := wall_under(context, stroke.start)) is None:
            return Proposal()
        tiling = wall_of(context.scene, brush_to_edit(context.scene, hit.source), hit.point, hit.normal).tiling
        settings: dict[str, Any] = wall_settings(context, hit.point, hit.normal)
        end = point_on_plane(context, stroke.end, hit.point, hit.normal) if stroke.end else None
        if end is None:
            click = "CARRY" if stroke.ctrl else "TOGGLE" if stroke.shift else "CHOOSE"
            return Proposal("", tiling.face.edges, settings | {"click": click}, guides=tiling.lines())
        tiling, proposal = _DRAGS[context.scene.hammerite_tools.texture_drag](context, stroke, tiling, hit.point, end)
        return proposal._replace(
            segments=tiling.lines(), guides=tiling.face.edges, settings=settings | (proposal.settings or {})
        )

    def act(self, context: Context) -> None:
        wall, chosen = textured_wall(context, self.point, self.normal), chosen_walls(context)
        if self.click == "CARRY":
            if not chosen:
                raise HammeriteError("Click the wall to carry a texture from first")
            carry_texture(chosen[0], wall)
        if self.click != "DRAG" or not _is_among(wall, chosen):
            select_wall(context, wall, toggle=self.click == "TOGGLE")
        if any(self.move) or self.angle or self.shear or tuple(self.factors) != (1, 1):
            align_textures(chosen_walls(context), self.change(context))


def _is_among(wall: TexturedWall, chosen: list[TexturedWall]) -> bool:
    """By having been clicked. All faces of a new brush are selected, and a drag on one is not meant for them all."""
    own = [each.tiling.face.rows for each in chosen if each.obj == wall.obj]
    return sum(map(len, own)) < len(wall.brush.mesh.face_sizes) and any(
        wall.tiling.face.rows[0] in rows for rows in own
    )


def _moved(context: Context, stroke: Stroke, tiling: Tiling, start: Array, end: Array) -> tuple[Tiling, Proposal]:
    # A whole square of the grid is often a whole repeat, which would change nothing.
    move, step = tiling.axes @ (end - start), magnet_at(context, stroke, end).step / 10
    if step:
        move = (move / step).round() * step
    elif not stroke.ctrl:
        move = tiling.moved(move).caught(_CATCH_PIXELS * pixel_size(context, end)).origin - tiling.origin
    move = stroke.with_typed(move)
    settings = {"move": move / metres_per_unit(context.scene)}
    return tiling.moved(move), Proposal(settings=settings, lengths=[("", move[0]), (", ", move[1])])


def _turned(context: Context, stroke: Stroke, tiling: Tiling, start: Array, end: Array) -> tuple[Tiling, Proposal]:
    before, after = (complex(*tiling.axes @ (each - tiling.face.middle)) for each in (start, end))
    angle = float(np.angle(after * before.conjugate()))
    angle = _snapped_angle(context, stroke, angle, tiling.turn_to_edge(tiling.rotation + angle))
    return tiling.turned(angle), Proposal(f"{degrees(angle):.1f}°", settings={"angle": angle})


def _sheared(context: Context, stroke: Stroke, tiling: Tiling, start: Array, end: Array) -> tuple[Tiling, Proposal]:
    """The place that was taken hold of follows the mouse along the texture's own rows."""
    unturn = np.exp(-1j * tiling.rotation)
    before, after = (complex(*tiling.axes @ (each - tiling.face.middle)) * unturn for each in (start, end))
    lever = np.copysign(max(abs(before.imag), 0.1), before.imag)
    lean = atan(tan(tiling.shear) + (after - before).real / lever)
    angle = _snapped_angle(context, stroke, lean - tiling.shear, -tiling.turn_to_edge(tiling.rotation + pi / 2 - lean))
    return tiling.sheared(angle), Proposal(f"{degrees(angle):.1f}°", settings={"shear": angle})


def _snapped_angle(context: Context, stroke: Stroke, angle: float, to_edge: float) -> float:
    """It catches on an edge of the wall that is near, unless Ctrl turns snapping off."""
    snapping = is_snapping(context, stroke)
    if abs(to_edge) < _CATCH_ANGLE and (snapping or not stroke.ctrl):
        return angle + to_edge
    step = _FINE_ANGLE_STEP if stroke.shift else _ANGLE_STEP
    return round(angle / step) * step if snapping else angle


def _scaled(context: Context, stroke: Stroke, tiling: Tiling, start: Array, end: Array) -> tuple[Tiling, Proposal]:
    before, after = (max(float(np.linalg.norm(each - tiling.face.middle)), 0.01) for each in (start, end))
    factor = (
        max(round(after / before, 2 if stroke.shift else 1), 0.1) if is_snapping(context, stroke) else after / before
    )
    return tiling.scaled((factor, factor)), Proposal(f"× {factor:.3g}", settings={"factors": (factor, factor)})


_DRAGS = {"MOVE": _moved, "ROTATE": _turned, "SCALE": _scaled, "SHEAR": _sheared}


def chosen_walls(context: Context) -> list[TexturedWall]:
    """The active brush's first."""
    objects = sorted(context.selected_objects, key=lambda obj: obj != context.active_object)
    return selected_walls(context.scene, objects)


class HAMMERITE_OT_move_texture(ObjectEdit, _Change, Operator):
    """Move, turn, shear or flip the textures of the chosen walls"""

    bl_idname = "hammerite.move_texture"
    bl_label = "Move Texture"

    def act(self, context: Context) -> None:
        align_textures(chosen_walls(context), self.change(context))


class HAMMERITE_OT_nudge_texture(ObjectEdit, Operator):
    """Move the textures of the chosen walls a step, the way that an arrow key points on the screen"""

    bl_idname = "hammerite.nudge_texture"
    bl_label = "Nudge Texture"
    bl_options = {"UNDO", "INTERNAL"}

    direction: FloatVectorProperty(name="Direction", description="In the world", options=HIDDEN)
    fine: BoolProperty(name="Fine", description="A smaller step", options=HIDDEN)

    def invoke(self, context: Context, event: Event) -> set[str]:
        right, up, back = context.region_data.view_matrix.to_3x3()
        # Up a wall, or away along a floor.
        self.direction = {"LEFT": -right, "RIGHT": right, "UP": up - back / 2, "DOWN": back / 2 - up}[event.type[:-6]]
        self.fine = event.shift
        return self.execute(context)

    def act(self, context: Context) -> None:
        def nudged(tiling: Tiling) -> Tiling:
            shares = tiling.axes @ self.direction
            step = np.abs(tiling.size * tiling.scale) * (_FINE_NUDGE if self.fine else _NUDGE)
            return tiling.moved(np.sign(shares) * step * (np.arange(2) == np.abs(shares).argmax()))

        align_textures(chosen_walls(context), nudged)


def _draw_chosen(context: Context) -> None:
    if AlignTool.is_in_use(context):
        objects = context.view_layer.objects.selected[:_MOST_BRUSHES_SHOWN]
        if walls := selected_walls(context.scene, objects, _MOST_FACES_SHOWN):
            colour = (*context.preferences.themes[0].view_3d.edge_select, 1)
            with in_level(context):
                draw_all([lines(np.concatenate([wall.tiling.face.edges for wall in walls]), colour, 4)])


def _key(name: str, operator: type[Operator], modifiers: dict[str, int], **settings: float) -> tuple[Any, ...]:
    event = {"type": f"{name}_ARROW", "value": "PRESS", "repeat": True, **modifiers}
    return operator.bl_idname, event, {"properties": list(settings.items())}


class AlignTool(GestureTool, WorkSpaceTool):
    bl_idname = ALIGN_TOOL
    bl_label = "Align Texture"
    bl_description = HAMMERITE_OT_drag_texture.bl_description
    bl_icon = "ops.transform.shear"
    bl_keymap = (
        (HAMMERITE_OT_drag_texture.bl_idname, PRESS, AT_ONCE),
        *[_key(name, HAMMERITE_OT_nudge_texture, {"shift": -1}) for name in ("LEFT", "RIGHT", "UP", "DOWN")],
        *[
            _key(name, HAMMERITE_OT_move_texture, {"ctrl": True, "shift": fine}, angle=way * step)
            for name, way in (("LEFT", 1), ("RIGHT", -1))
            for fine, step in ((False, _ANGLE_STEP), (True, _FINE_ANGLE_STEP))
        ],
    )
    draw_cursor = hover(HAMMERITE_OT_drag_texture)

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, _tool: WorkSpaceTool) -> None:
        layout.row().prop(context.scene.hammerite_tools, "texture_drag", expand=True)


def register(undo: ExitStack) -> None:
    add_drawing(undo, _draw_chosen)


CLASSES = (HAMMERITE_OT_drag_texture, HAMMERITE_OT_move_texture, HAMMERITE_OT_nudge_texture)
TOOLS = ((AlignTool, {"separator": False}),)
