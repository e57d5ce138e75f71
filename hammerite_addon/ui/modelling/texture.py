"""Texturing in place, and marking the sky."""

from pathlib import Path
from typing import Any

from bpy.props import BoolProperty, CollectionProperty, EnumProperty, StringProperty
from bpy.types import Context, Event, Operator, OperatorFileListElement, UILayout, WorkSpaceTool
from bpy_extras.io_utils import ImportHelper

from ...core.modelling.picking import wall_outline
from ...core.modelling.projection import face_polygons
from ...scene.modelling.editing import base_brush, brush_to_edit
from ...scene.modelling.looks import wall_material
from ...scene.modelling.materials import SPREADS, faces_to_texture, image_materials, mark_sky, material_of, texture_wall
from ..views.batches import sides_of
from ..views.shown import TEXTURE_TOOL
from ..views.sidebar import counted
from .base import HIDDEN, Edit, OnWall, WithMaterial
from .gesture import AT_ONCE, Gesture, GestureTool, hover
from .pointer import graph_to_point_at, wall_settings, wall_under
from .strokes import Proposal, Stroke


class HAMMERITE_OT_texture_wall(Gesture, OnWall, WithMaterial, Operator):
    """Give a material to the wall that you click"""

    bl_idname = "hammerite.texture_wall"
    bl_label = "Texture Wall"
    hint = "Click: give the material to a wall    Shift+click: to its whole brush"

    spread: EnumProperty(name="Spread", description="What takes the material", items=SPREADS, options={"SKIP_SAVE"})

    @staticmethod
    def propose(context: Context, stroke: Stroke) -> Proposal:
        graph, tools = graph_to_point_at(context), context.scene.hammerite_tools
        material, spread = tools.material, "BRUSH" if stroke.shift else tools.spread
        if (hit := wall_under(context, stroke.at)) is None:
            return Proposal()
        outline = wall_outline(graph, hit)
        if material is None:
            return Proposal("Choose a material in the tool's settings", outline)
        settings = {"material": material.name_full, "spread": spread, **wall_settings(context, hit.point, hit.normal)}
        if spread == "MATERIAL":
            old = material_of(graph, hit.wall)
            return Proposal(f"{material.name} for all {old.name if old else 'bare walls'}", outline, settings)
        if spread != "WALL":
            obj = brush_to_edit(context.scene, hit.source)
            faces = face_polygons(base_brush(context.scene, obj))[faces_to_texture(context.scene, obj, hit, spread)]
            outline = sides_of(faces)
        return Proposal(material.name, outline, settings)

    def act(self, context: Context) -> None:
        texture_wall(context, self.point, self.normal, self.chosen_material(), self.spread)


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
    """Make a material to texture walls with from each image file that you choose"""

    bl_idname = "hammerite.image_material"
    bl_label = "Material from Image"
    bl_options = {"UNDO", "INTERNAL"}

    filter_image: BoolProperty(default=True, options={"HIDDEN"})
    filter_folder: BoolProperty(default=True, options={"HIDDEN"})
    directory: StringProperty(subtype="DIR_PATH", options=HIDDEN)
    files: CollectionProperty(type=OperatorFileListElement, options=HIDDEN)

    def act(self, context: Context) -> None:
        paths = [str(Path(self.directory, each.name)) for each in self.files if each.name]
        context.scene.hammerite_tools.material = image_materials(paths or [self.filepath])[0]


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
    bl_idname = TEXTURE_TOOL
    bl_label = "Texture Wall"
    bl_description = "Click a wall to give it a material. Shift: the whole brush. Ctrl: take up the wall's material"
    bl_icon = "brush.paint_vertex.replace"
    bl_keymap = (
        (HAMMERITE_OT_texture_wall.bl_idname, {**_PRESS, "shift": -1}, AT_ONCE),
        (HAMMERITE_OT_sample_material.bl_idname, {**_PRESS, "ctrl": True}, None),
    )
    draw_cursor = hover(HAMMERITE_OT_texture_wall)

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, _tool: WorkSpaceTool) -> None:
        tools, row = context.scene.hammerite_tools, layout.row()
        row.template_ID(tools, "material", new=HAMMERITE_OT_new_material.bl_idname)
        row.operator(HAMMERITE_OT_image_material.bl_idname, text="", icon="FILE_IMAGE")
        layout.row().prop(tools, "spread", expand=True)
        if tools.material:
            swatch = row.row()
            swatch.ui_units_x = 2
            swatch.prop(tools.material, "diffuse_color", text="")
            size = layout.row(align=True)
            size.ui_units_x = 10
            size.label(text="Size (m)")
            size.prop(tools.material.hammerite_texture, "size", text="")


CLASSES = (
    HAMMERITE_OT_texture_wall,
    HAMMERITE_OT_sample_material,
    HAMMERITE_OT_new_material,
    HAMMERITE_OT_image_material,
    HAMMERITE_OT_mark_sky,
)
TOOLS = ((TextureTool, {"separator": False}),)
