"""Operators on the whole selection, and on how the level is shown."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty
from bpy.types import Context, Operator

from ...scene.backfaces import see_inside, two_sided_materials
from ...scene.modelling.brushes import SETTINGS, copy_settings, editable_brushes, set_kind
from .base import Edit

_KINDS = (
    ("AIR", "Air", "Turn the selected meshes into air brushes, which hollow out rooms", "MESH_CUBE", 1),
    ("SOLID", "Solid", "Turn the selected meshes into solid brushes, which fill air", "META_CUBE", 2),
    ("NONE", "Mesh", "Turn the selected brushes back into ordinary objects", "OUTLINER_OB_MESH", 0),
)


class HAMMERITE_OT_set_kind(Edit, Operator):
    bl_idname = "hammerite.set_kind"
    bl_label = "Turn Into"

    kind: EnumProperty(name="Turn Into", description="What the selected objects become", items=_KINDS, default="AIR")

    @classmethod
    def description(cls, _: Context, properties: Any) -> str:
        return next(entry[2] for entry in _KINDS if entry[0] == properties.kind)

    def act(self, context: Context) -> None:
        set_kind(context, context.selected_objects, self.kind)


class HAMMERITE_OT_copy_settings(Edit, Operator):
    """Give the active brush's settings to the other selected brushes"""

    bl_idname = "hammerite.copy_settings"
    bl_label = "Copy Settings to Selected"

    groups: EnumProperty(
        name="Settings",
        description="Which settings to copy",
        items=(
            ("FILL", "Fill", "Air or solid"),
            ("ORDER", "Order", "Which solids fill which air"),
            ("LIGHTING", "Interior / exterior", "Whether daylight reaches the rooms"),
            ("AUDIO", "Audio", "Zone type, weather exposure, reverb and exclusion"),
            ("UVS", "Own UVs", "Whether the walls take the brush's own UVs"),
        ),
        # Copying the fill unasked would turn a room's selected pillars into air.
        default=set(SETTINGS) - {"FILL"},
        options={"ENUM_FLAG"},
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select some brushes, and last the one to copy from")
        active = context.active_object
        return bool(active and editable_brushes([active]) and len(context.view_layer.objects.selected) > 1)

    def act(self, context: Context) -> None:
        copy_settings(context.active_object, context.selected_objects, self.groups)

    def draw(self, _: Context) -> None:
        self.layout.column().prop(self, "groups")


class HAMMERITE_OT_see_inside(Edit, Operator):
    """Leave out the walls that are seen from behind, to look into the level from outside.
    In Material Preview and Rendered shading, this turns on Backface Culling in the walls' materials"""

    bl_idname = "hammerite.see_inside"
    bl_label = "See Inside"
    bl_options = {"UNDO"}

    enable: BoolProperty(name="Enable", description="Off shows the level's outside", default=True)

    def act(self, context: Context) -> None:
        see_inside(self.enable)
        if self.enable and _goes_by_materials(context):
            for material in two_sided_materials(context.scene):
                material.use_backface_culling = True


def sees_inside(context: Context) -> bool:
    if _goes_by_materials(context):
        return not two_sided_materials(context.scene)
    return bool(context.space_data.shading.show_backface_culling)


def _goes_by_materials(context: Context) -> bool:
    return hasattr(context.space_data, "shading") and context.space_data.shading.type in ("MATERIAL", "RENDERED")


CLASSES = (HAMMERITE_OT_set_kind, HAMMERITE_OT_copy_settings, HAMMERITE_OT_see_inside)
