"""Texturing in place, and marking the sky."""

from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event, Operator, UILayout, WorkSpaceTool
from bpy_extras.io_utils import ImportHelper

from ...core.modelling.picking import wall_outline
from ...core.problems.errors import HammeriteError
from ...scene.meshes import materials_by_name
from ...scene.modelling.looks import wall_material
from ...scene.modelling.materials import image_material, mark_sky, material_of, texture_wall
from ..views.sidebar import counted
from .base import Edit, OnWall
from .gesture import AT_ONCE, Gesture, GestureTool, hover
from .pointer import graph_to_point_at, wall_settings, wall_under
from .strokes import Proposal, Stroke


def _material_names(_: object, __: Context, ___: str) -> list[str]:
    return [material.name_full for material in bpy.data.materials]


class HAMMERITE_OT_texture_wall(Gesture, OnWall, Operator):
    """Give a material to the wall that you click"""

    bl_idname = "hammerite.texture_wall"
    bl_label = "Texture Wall"
    hint = "Click: give the material to a wall"

    material: StringProperty(name="Material", description="What to put on the wall", search=_material_names)
    whole: BoolProperty(
        name="Whole Brush", description="Give it to all the brush's faces, but for sky", options={"SKIP_SAVE"}
    )

    @staticmethod
    def propose(context: Context, stroke: Stroke) -> Proposal:
        graph, material = graph_to_point_at(context), context.scene.hammerite_tools.material
        if (hit := wall_under(context, stroke.at)) is None:
            return Proposal()
        outline = wall_outline(graph, hit)
        if material is None:
            return Proposal("Choose a material in the tool's settings", outline)
        settings = {"material": material.name_full, **wall_settings(context, hit.point, hit.normal)}
        return Proposal(material.name, outline, settings)

    def act(self, context: Context) -> None:
        material = materials_by_name().get(self.material)
        if self.material and material is None:
            raise HammeriteError(f'No material is called "{self.material}"')
        texture_wall(context, self.point, self.normal, material, self.whole)


class HAMMERITE_OT_sample_material(Operator):
    """Texture with the material of the wall under the mouse"""

    bl_idname = "hammerite.sample_material"
    bl_label = "Sample Material"
    bl_options = {"UNDO", "INTERNAL"}

    def invoke(self, context: Context, event: Event) -> set[str]:
        if (hit := wall_under(context, (event.mouse_x, event.mouse_y))) is None:
            return {"CANCELLED"}
        context.scene.hammerite_tools.material = material_of(graph_to_point_at(context), hit.wall)
        context.area.tag_redraw()
        return {"FINISHED"}


class HAMMERITE_OT_new_material(Edit, Operator):
    """Make a material to texture walls with"""

    bl_idname = "hammerite.new_material"
    bl_label = "New Wall Material"
    bl_options = {"UNDO", "INTERNAL"}

    def act(self, context: Context) -> None:
        context.scene.hammerite_tools.material = wall_material("Wall")


class HAMMERITE_OT_image_material(Edit, ImportHelper, Operator):
    """Make a material to texture walls with from an image file"""

    bl_idname = "hammerite.image_material"
    bl_label = "Material from Image"
    bl_options = {"UNDO", "INTERNAL"}

    filter_image: BoolProperty(default=True, options={"HIDDEN"})
    filter_folder: BoolProperty(default=True, options={"HIDDEN"})

    def act(self, context: Context) -> None:
        context.scene.hammerite_tools.material = image_material(self.filepath)


class HAMMERITE_OT_mark_sky(Edit, Operator):
    bl_idname = "hammerite.mark_sky"
    bl_label = "Mark Sky"

    clear: BoolProperty(name="Clear", description="Make sky faces ordinary walls again", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        if properties.clear:
            return "Make the selected sky faces, or all those of the selected brushes, ordinary walls again"
        return "Open the selected faces to the sky or, in Object Mode, the tops of the selected brushes"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.mode in ("OBJECT", "EDIT_MESH")

    def act(self, context: Context) -> None:
        count = mark_sky(context.objects_in_mode_unique_data or context.selected_objects, self.clear)
        self.report({"INFO"}, f"{'Cleared' if self.clear else 'Marked'} {counted(count, 'sky face')}")


_PRESS = {"type": "LEFTMOUSE", "value": "PRESS"}


class TextureTool(GestureTool, WorkSpaceTool):
    bl_idname = "hammerite.texture_tool"
    bl_label = "Texture Wall"
    bl_description = "Click a wall to give it a material. Shift: the whole brush. Ctrl: take up the wall's material"
    bl_icon = "brush.paint_vertex.replace"
    bl_keymap = (
        (HAMMERITE_OT_texture_wall.bl_idname, _PRESS, AT_ONCE),
        (
            HAMMERITE_OT_texture_wall.bl_idname,
            {**_PRESS, "shift": True},
            {"properties": [*AT_ONCE["properties"], ("whole", True)]},
        ),
        (HAMMERITE_OT_sample_material.bl_idname, {**_PRESS, "ctrl": True}, None),
    )
    draw_cursor = hover(HAMMERITE_OT_texture_wall)

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, _tool: WorkSpaceTool) -> None:
        tools, row = context.scene.hammerite_tools, layout.row()
        row.template_ID(tools, "material", new=HAMMERITE_OT_new_material.bl_idname)
        row.operator(HAMMERITE_OT_image_material.bl_idname, text="", icon="FILE_IMAGE")
        if tools.material:
            swatch = row.row()
            swatch.ui_units_x = 2
            swatch.prop(tools.material, "diffuse_color", text="")
            size = layout.row(align=True)
            size.ui_units_x = 10
            size.label(text="Size (m)")
            size.prop(tools.material.hammerite_texture, "size", text="")
        draw_tint_switch(context, layout)


def draw_tint_switch(context: Context, layout: UILayout) -> None:
    """The overlay's tint covers textures."""
    if context.scene.hammerite.view.overlay != "NONE":
        layout.prop(context.scene.hammerite.view, "show_tint")


CLASSES = (
    HAMMERITE_OT_texture_wall,
    HAMMERITE_OT_sample_material,
    HAMMERITE_OT_new_material,
    HAMMERITE_OT_image_material,
    HAMMERITE_OT_mark_sky,
)
TOOLS = ((TextureTool, {"separator": False}),)
