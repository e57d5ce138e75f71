"""Add ▸ Hammerite."""

from typing import Any

import bpy
from bpy.props import EnumProperty, FloatProperty, FloatVectorProperty, IntProperty
from bpy.types import Context, Menu, Operator
from bpy_extras.object_utils import AddObjectHelper, add_object_align_init

from ...core.modelling import shapes
from ...scene.modelling.brushes import make_brush
from ...scene.modelling.entities import hang_door, is_passage, make_entity
from ...scene.modelling.selecting import show_new
from ...scene.units import metres_per_unit
from .base import ObjectEdit

FILLS = (("AIR", "Air", "Hollows out a room"), ("SOLID", "Solid", "Fills the air that it stands in"))
_ENTITIES = (
    ("DOOR", "Door", "Add a door to each selected opening, or else one at the 3D cursor", "MOD_BUILD", 0),
    ("WEATHER", "Weather", "Add a sound, such as rain, that is heard from outdoors", "MOD_FLUIDSIM", 1),
    ("SOUND", "Sound", "Add a sound that comes from one point", "SPEAKER", 2),
    ("PLAYER_START", "Player Start", "Add the place where a walk in Godot starts, facing +Y", "ARMATURE_DATA", 3),
)
_GUESTS = (("add_listener", "OUTLINER_OB_SPEAKER"), ("add_sun", "LIGHT_SUN"), ("add_tilemap", "MESH_GRID"))


def _length(name: str, description: str) -> object:
    return FloatProperty(name=name, description=description, min=1e-4, subtype="DISTANCE", options={"SKIP_SAVE"})


class _AddShape(ObjectEdit, AddObjectHelper):
    """It defines ``shape``, and for each fill a name, a tooltip and the default lengths in metres."""

    variants: dict[str, tuple[str, str, dict[str, Any]]]
    counts: tuple[str, ...] = ()

    kind: EnumProperty(name="Fill", description="What the brush does to the level", items=FILLS)
    size: FloatVectorProperty(
        name="Size", description="Its width, depth and height", min=1e-4, subtype="XYZ_LENGTH", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, _: Context, properties: Any) -> str:
        return cls.variants[properties.kind][1]

    def act(self: Any, context: Context) -> None:
        name, _, lengths = self.variants[self.kind]
        scale = metres_per_unit(context.scene)
        for setting, metres in lengths.items():
            if not self.properties.is_property_set(setting):
                setattr(self, setting, [each / scale for each in metres] if setting == "size" else metres / scale)
        vertices, faces = self.shape()
        obj = make_brush(name, vertices, faces, self.kind)
        obj.matrix_world = add_object_align_init(context, self)
        show_new(context, [obj])

    def draw(self: Any, _: Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.row().prop(self, "kind", expand=True)
        for setting in (*self.variants[self.kind][2], *self.counts, "align", "location", "rotation"):
            layout.prop(self, setting)


class HAMMERITE_OT_add_box(_AddShape, Operator):
    bl_idname = "hammerite.add_box"
    bl_label = "Add Box"
    icon = "MESH_CUBE"
    variants = {
        "AIR": ("Room", "Add a box of air: a room", {"size": (4, 4, 3)}),
        "SOLID": ("Block", "Add a solid box: a wall, a platform or a pillar", {"size": (1, 1, 1)}),
    }

    def shape(self) -> shapes.Shape:
        return shapes.box(self.size)


class HAMMERITE_OT_add_cylinder(_AddShape, Operator):
    bl_idname = "hammerite.add_cylinder"
    bl_label = "Add Cylinder"
    icon = "MESH_CYLINDER"
    variants = {
        "AIR": ("Round Room", "Add a cylinder of air: a round room or a shaft", {"size": (4, 4, 3)}),
        "SOLID": ("Column", "Add a solid cylinder: a column", {"size": (0.6, 0.6, 3)}),
    }
    counts = ("sides",)

    sides: IntProperty(name="Sides", description="The number of flat sides", default=12, min=3, soft_max=64, max=1024)

    def shape(self) -> shapes.Shape:
        return shapes.cylinder(self.size, self.sides)


class HAMMERITE_OT_add_arch(_AddShape, Operator):
    bl_idname = "hammerite.add_arch"
    bl_label = "Add Arch"
    icon = "SPHERECURVE"
    variants = {
        "AIR": ("Vault", "Add air with an arched ceiling: a vault or a tunnel", {"size": (3, 4, 3)}),
        "SOLID": ("Arch", "Add a solid block with an arch through it", {"size": (4, 0.5, 3), "thickness": 0.4}),
    }
    counts = ("segments",)

    segments: IntProperty(
        name="Segments", description="The number of faces in the curve", default=8, min=2, soft_max=32, max=512
    )
    thickness: _length("Thickness", "Of the piers, and of the block over the arch's crown")

    def shape(self) -> shapes.Shape:
        if self.kind == "AIR":
            return shapes.vault(self.size, self.segments)
        return shapes.archway(self.size, self.segments, self.thickness)


class HAMMERITE_OT_add_wedge(_AddShape, Operator):
    bl_idname = "hammerite.add_wedge"
    bl_label = "Add Wedge"
    icon = "LINCURVE"
    variants = {
        "AIR": ("Attic", "Add a wedge of air: the space under a sloping roof", {"size": (4, 4, 2)}),
        "SOLID": ("Ramp", "Add a solid wedge: a ramp", {"size": (1.5, 3, 1)}),
    }

    def shape(self) -> shapes.Shape:
        return shapes.wedge(self.size)


class HAMMERITE_OT_add_stairs(_AddShape, Operator):
    bl_idname = "hammerite.add_stairs"
    bl_label = "Add Stairs"
    icon = "IPO_CONSTANT"
    variants = {
        "AIR": ("Stairwell", "Add the air over a flight of stairs", {"size": (1.2, 3, 1.8), "headroom": 2.2}),
        "SOLID": ("Stairs", "Add a solid flight of stairs, to stand in a room", {"size": (1.2, 3, 1.8)}),
    }
    counts = ("steps",)

    steps: IntProperty(name="Steps", description="The number of steps", default=10, min=1, soft_max=64, max=512)
    headroom: _length("Headroom", "The height of the ceiling over the steps")

    def shape(self) -> shapes.Shape:
        if self.kind == "AIR":
            return shapes.stairwell(self.size, self.steps, self.headroom)
        return shapes.stairs(self.size, self.steps)


_SHAPES = (
    HAMMERITE_OT_add_box,
    HAMMERITE_OT_add_cylinder,
    HAMMERITE_OT_add_arch,
    HAMMERITE_OT_add_wedge,
    HAMMERITE_OT_add_stairs,
)


class HAMMERITE_OT_add_entity(ObjectEdit, Operator):
    bl_idname = "hammerite.add_entity"
    bl_label = "Add Entity"

    kind: EnumProperty(name="Kind", description="What to add", items=_ENTITIES)

    @classmethod
    def description(cls, _: Context, properties: Any) -> str:
        return next(entry[2] for entry in _ENTITIES if entry[0] == properties.kind)

    def act(self, context: Context) -> None:
        passages = list(filter(is_passage, context.selected_objects)) if self.kind == "DOOR" else []
        show_new(context, [hang_door(context, each) for each in passages] or [make_entity(context, self.kind)])


class HAMMERITE_MT_add(Menu):
    bl_label = "Hammerite"
    bl_description = "Add a brush, a door, a sound or a tilemap"
    bl_options = {"SEARCH_ON_KEY_PRESS"}

    def draw(self, _: Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        for kind, fill, _tip in FILLS:
            for shape in _SHAPES:
                layout.operator(shape.bl_idname, text=shape.bl_label.replace("Add", fill), icon=shape.icon).kind = kind
            layout.separator()
        layout.operator_enum(HAMMERITE_OT_add_entity.bl_idname, "kind")
        layout.separator()
        for name, icon in _GUESTS:
            if operator := getattr(bpy.types, f"HAMMERITE_OT_{name}", None):
                layout.operator(operator.bl_idname, text=operator.bl_label.removeprefix("Add "), icon=icon)


def _draw_in_add_menu(menu: Menu, _: Context) -> None:
    menu.layout.separator()
    menu.layout.menu(HAMMERITE_MT_add.__name__, icon="HOME")


CLASSES = (*_SHAPES, HAMMERITE_OT_add_entity, HAMMERITE_MT_add)
MENUS = ((bpy.types.VIEW3D_MT_add, _draw_in_add_menu),)
