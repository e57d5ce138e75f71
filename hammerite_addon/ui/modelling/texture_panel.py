"""The numbers and buttons that align the chosen walls' textures."""

from collections.abc import Callable
from math import pi
from typing import Any

import bpy
import numpy as np
from bpy.props import EnumProperty, FloatProperty, FloatVectorProperty
from bpy.types import Context, Operator, Panel, PropertyGroup, Scene, UILayout

from ...core.modelling.tiling import Tiling
from ...core.problems.errors import HammeriteError
from ...scene.modelling.texturing import TexturedWall, align_textures, selected_walls, wrap_texture
from ...scene.units import metres_per_unit
from ..views.sidebar import Order, Sidebar, paragraph
from .align import AlignTool, chosen_walls
from .base import ObjectEdit

_WAYS = (
    ("LEFT", "Left", "Put the edge of a repeat on the wall's left", "ANCHOR_LEFT", 0),
    ("RIGHT", "Right", "Put the edge of a repeat on the wall's right", "ANCHOR_RIGHT", 1),
    ("CENTRE", "Centre", "Put a repeat in the wall's middle", "ANCHOR_CENTER", 2),
    ("TOP", "Top", "Put the edge of a repeat on the wall's top", "ANCHOR_TOP", 3),
    ("BOTTOM", "Bottom", "Put the edge of a repeat on the wall's bottom", "ANCHOR_BOTTOM", 4),
    ("EDGE", "Edge", "Turn the texture to run along the wall's next edge", "EDGESEL", 5),
    ("WORLD", "Reset", "Align the texture with the world again", "LOOP_BACK", 6),
)
_MOST_FACES_READ = 256


class HAMMERITE_OT_align_texture(ObjectEdit, Operator):
    bl_idname = "hammerite.align_texture"
    bl_label = "Line Up Texture"

    to: EnumProperty(name="To", description="What the textures of the chosen walls line up with", items=_WAYS)

    @classmethod
    def description(cls, _: Context, properties: Any) -> str:
        return next(way[2] for way in _WAYS if way[0] == properties.to)

    def act(self, context: Context) -> None:
        changes: dict[str, Callable[[Tiling], Tiling]] = {"EDGE": Tiling.along_next_edge, "WORLD": Tiling.reset}
        align_textures(chosen_walls(context), changes.get(self.to, lambda tiling: tiling.justified(self.to)))


class HAMMERITE_OT_fit_texture(ObjectEdit, Operator):
    """Scale and move the texture of each chosen wall so that whole repeats cover it"""

    bl_idname = "hammerite.fit_texture"
    bl_label = "Fit Texture"

    repeats: FloatVectorProperty(
        name="Repeats",
        description="Across and up. With 0 for one of them, the texture keeps its shape",
        size=2,
        default=(1, 1),
        min=0,
        step=100,
        subtype="XYZ",
    )

    def act(self, context: Context) -> None:
        align_textures(chosen_walls(context), lambda tiling: tiling.fitted(self.repeats))


class HAMMERITE_OT_wrap_texture(ObjectEdit, Operator):
    """Carry the active wall's material and texture on round all the walls of its brush"""

    bl_idname = "hammerite.wrap_texture"
    bl_label = "Wrap Texture"

    def act(self, context: Context) -> None:
        if not (walls := chosen_walls(context)):
            raise HammeriteError("Click the wall to carry a texture from first")
        wrap_texture(walls[0])


def _active_wall(context: Context) -> TexturedWall | None:
    obj = context.active_object
    return next(iter(selected_walls(context.scene, [obj] if obj and obj.select_get() else [], _MOST_FACES_READ)), None)


def _number(name: str, plain: Any) -> dict[str, Any]:
    """A field that shows the active wall's number, and sets that of each chosen wall."""

    def unit(settings: PropertyGroup) -> float:
        return metres_per_unit(settings.id_data) if name == "offset" else 1

    def get(settings: PropertyGroup) -> Any:
        wall = _active_wall(bpy.context)
        return np.round(getattr(wall.tiling, name) / unit(settings), 6).tolist() if wall else plain

    def store(settings: PropertyGroup, value: Any) -> None:
        # Blender hands over both parts of a vector, but each wall keeps its own for the one that was not touched.
        touched, wanted = ~np.isclose(value, get(settings), atol=1e-6), np.multiply(value, unit(settings))
        if walls := chosen_walls(bpy.context):
            align_textures(
                walls, lambda each: each.placed(**{name: np.where(touched, wanted, getattr(each, name)).tolist()})
            )

    return {"name": name.title(), "get": get, "set": store, "options": set()}


class TextureNumbers(PropertyGroup):
    offset: FloatVectorProperty(
        description="From the wall's bottom left to the nearest corner of a repeat",
        size=2,
        subtype="XYZ_LENGTH",
        step=1,
        precision=3,
        **_number("offset", (0, 0)),
    )
    scale: FloatVectorProperty(
        description="Of the material's size. A negative one flips it",
        size=2,
        subtype="XYZ",
        precision=3,
        **_number("scale", (1, 1)),
    )
    rotation: FloatProperty(description="Anticlockwise", subtype="ANGLE", step=100, **_number("rotation", 0))
    shear: FloatProperty(description="How far it leans to its right", subtype="ANGLE", step=100, **_number("shear", 0))


class HAMMERITE_PT_texture(Sidebar, Panel):
    bl_label = "Texture"
    bl_order = Order.TOOL

    @classmethod
    def poll(cls, context: Context) -> bool:
        return AlignTool.is_in_use(context)

    def draw(self, context: Context) -> None:
        layout, wall = self.layout, _active_wall(context)
        if wall is None:
            paragraph(layout, context, "Click a wall.", "INFO")
            return
        numbers = layout.column(align=True)
        tiling = context.scene.hammerite_tiling
        _draw_fields(numbers, "Offset", tiling, "offset")
        _draw_fields(numbers, "Scale", tiling, "scale")
        _draw_fields(numbers, "Turn, Shear", tiling, "rotation", "shear")
        if wall.material:
            _draw_fields(numbers, "Size (m)", wall.material.hammerite_texture, "size")
        row = layout.row(align=True)
        row.operator(HAMMERITE_OT_fit_texture.bl_idname, text="Fit")
        for way, _, _, icon, _ in _WAYS:
            row.operator(HAMMERITE_OT_align_texture.bl_idname, text="", icon=icon).to = way
        row = layout.row(align=True)
        row.operator("hammerite.move_texture", text="Flip X").factors = -1, 1
        row.operator("hammerite.move_texture", text="Flip Y").factors = 1, -1
        row.operator("hammerite.move_texture", text="90°", icon="LOOP_BACK").angle = pi / 2
        row = layout.row()
        row.operator(HAMMERITE_OT_wrap_texture.bl_idname, text="Wrap")
        if not wall.obj.hammerite.own_uvs:
            row.prop(wall.obj.hammerite.modelling, "lock_textures")


def _draw_fields(layout: UILayout, label: str, owner: PropertyGroup, *names: str) -> None:
    split = layout.split(factor=0.33, align=True)
    split.label(text=label)
    row = split.row(align=True)
    for name in names:
        row.prop(owner, name, text="")


CLASSES = (
    HAMMERITE_OT_align_texture,
    HAMMERITE_OT_fit_texture,
    HAMMERITE_OT_wrap_texture,
    TextureNumbers,
    HAMMERITE_PT_texture,
)
PROPERTIES = ((Scene, "hammerite_tiling", TextureNumbers),)
