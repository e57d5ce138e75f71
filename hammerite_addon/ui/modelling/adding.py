"""Add ▸ Hammerite."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty
from bpy.types import Context, Menu, Object, Operator, PropertyGroup
from bpy_extras.object_utils import AddObjectHelper, add_object_align_init
from mathutils import Matrix

from ...core.modelling import shapes
from ...core.modelling.partitions import HEADROOM
from ...scene.kinds import kind_of
from ...scene.modelling.adding import add_brush, add_stairs, cut_well
from ...scene.modelling.properties import FILLS
from ...scene.modelling.selecting import show_new
from ...scene.objects import make_entity
from ...scene.units import metres_per_unit
from .base import HIDDEN, ObjectEdit, WithMaterial

_ENTITIES = (
    ("DOOR", "Door Marker", "Add a door with no leaf, for a game that brings its own", "EMPTY_DATA", 0),
    ("WEATHER", "Weather", "Add a sound, such as rain, that is heard from outdoors", "MOD_FLUIDSIM", 1),
    ("SOUND", "Sound", "Add a sound that comes from one point", "SPEAKER", 2),
    ("PLAYER_START", "Player Start", "Add the place where a walk in Godot starts, facing +Y", "ARMATURE_DATA", 3),
)
_GUESTS = (("add_listener", "OUTLINER_OB_SPEAKER"), ("add_sun", "LIGHT_SUN"), ("add_tilemap", "MESH_GRID"))
_SIDES, _SEGMENTS, _STEPS, _THICKNESS = 12, 8, 10, 0.4


def _length(name: str, description: str) -> object:
    return FloatProperty(name=name, description=description, min=1e-4, subtype="DISTANCE", options={"SKIP_SAVE"})


class _AddBrush(ObjectEdit, WithMaterial, AddObjectHelper):
    """It defines the static ``shape(kind, ...)``, and for each fill a name, a tooltip and default lengths in metres."""

    variants: dict[str, tuple[str, str, dict[str, Any]]]
    details: tuple[str, ...] = ()
    """The other settings that ``shape`` takes."""

    kind: EnumProperty(name="Fill", description="What the brush does to the level", items=FILLS)

    @classmethod
    def description(cls, _: Context, properties: Any) -> str:
        return cls.variants[properties.kind][1]

    def act(self: Any, context: Context) -> None:
        name, _, lengths = self.variants[self.kind]
        scale = metres_per_unit(context.scene)
        for setting, metres in lengths.items():
            if not self.properties.is_property_set(setting):
                setattr(self, setting, [each / scale for each in metres] if setting == "size" else metres / scale)
        shape = self.shape(self.kind, **{setting: getattr(self, setting) for setting in (*lengths, *self.details)})
        show_new(context, [self.add(context, name, shape, add_object_align_init(context, self))])

    def add(self, context: Context, name: str, shape: shapes.Shape, matrix: Matrix) -> Object:
        return add_brush(context, name, shape, self.kind, matrix, self.chosen_material())

    def fields(self) -> list[str]:
        return [*self.variants[self.kind][2], *self.details]

    def draw(self: Any, _: Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.row().prop(self, "kind", expand=True)
        for setting in (*self.fields(), "material", "align", "location", "rotation"):
            layout.prop(self, setting)


class _AddShape(_AddBrush):
    size: FloatVectorProperty(
        name="Size", description="Its width, depth and height", min=1e-4, subtype="XYZ_LENGTH", options={"SKIP_SAVE"}
    )


class HAMMERITE_OT_add_box(_AddShape, Operator):
    bl_idname = "hammerite.add_box"
    bl_label = "Add Box"
    icon = "MESH_CUBE"
    variants = {
        "AIR": ("Room", "Add a box of air: a room", {"size": (4, 4, 3)}),
        "SOLID": ("Block", "Add a solid box: a wall, a platform or a pillar", {"size": (1, 1, 1)}),
    }

    @staticmethod
    def shape(_kind: str, size: Sequence[float]) -> shapes.Shape:
        return shapes.box(size)


class HAMMERITE_OT_add_cylinder(_AddShape, Operator):
    bl_idname = "hammerite.add_cylinder"
    bl_label = "Add Cylinder"
    icon = "MESH_CYLINDER"
    variants = {
        "AIR": ("Round Room", "Add a cylinder of air: a round room or a shaft", {"size": (4, 4, 3)}),
        "SOLID": ("Column", "Add a solid cylinder: a column", {"size": (0.6, 0.6, 3)}),
    }
    details = ("sides",)

    sides: IntProperty(
        name="Sides", description="The number of flat sides", default=_SIDES, min=3, soft_max=64, max=1024
    )

    @staticmethod
    def shape(_kind: str, size: Sequence[float], sides: int = _SIDES) -> shapes.Shape:
        return shapes.cylinder(size, sides)


class HAMMERITE_OT_add_arch(_AddShape, Operator):
    bl_idname = "hammerite.add_arch"
    bl_label = "Add Arch"
    icon = "SPHERECURVE"
    variants = {
        "AIR": ("Vault", "Add air with an arched ceiling: a vault or a tunnel", {"size": (3, 4, 3)}),
        "SOLID": ("Arch", "Add a solid block with an arch through it", {"size": (4, 0.5, 3), "thickness": _THICKNESS}),
    }
    details = ("segments",)

    segments: IntProperty(
        name="Segments", description="The number of faces in the curve", default=_SEGMENTS, min=2, soft_max=32, max=512
    )
    thickness: _length("Thickness", "Of the piers, and of the block over the arch's crown")

    @staticmethod
    def shape(
        kind: str, size: Sequence[float], segments: int = _SEGMENTS, thickness: float = _THICKNESS
    ) -> shapes.Shape:
        return shapes.vault(size, segments) if kind == "AIR" else shapes.archway(size, segments, thickness)


class HAMMERITE_OT_add_wedge(_AddShape, Operator):
    bl_idname = "hammerite.add_wedge"
    bl_label = "Add Wedge"
    icon = "LINCURVE"
    variants = {
        "AIR": ("Attic", "Add a wedge of air: the space under a sloping roof", {"size": (4, 4, 2)}),
        "SOLID": ("Ramp", "Add a solid wedge: a ramp", {"size": (1.5, 3, 1)}),
    }

    @staticmethod
    def shape(_kind: str, size: Sequence[float]) -> shapes.Shape:
        return shapes.wedge(size)


class HAMMERITE_OT_add_gable(_AddShape, Operator):
    bl_idname = "hammerite.add_gable"
    bl_label = "Add Gable"
    icon = "SHARPCURVE"
    variants = {
        "AIR": ("Attic", "Add the air under a pitched roof", {"size": (4, 4, 2)}),
        "SOLID": ("Roof", "Add a solid pitched roof", {"size": (4, 4, 2)}),
    }

    @staticmethod
    def shape(_kind: str, size: Sequence[float]) -> shapes.Shape:
        return shapes.gable(size)


class HAMMERITE_OT_add_stairs(_AddShape, Operator):
    bl_idname = "hammerite.add_stairs"
    bl_label = "Add Stairs"
    icon = "IPO_CONSTANT"
    variants = {
        "AIR": ("Stairwell", "Add the air over a flight of stairs", {"size": (1.2, 3, 1.8), "headroom": HEADROOM}),
        "SOLID": ("Stairs", "Add a solid flight, to stand in a room", {"size": (1.2, 3, 1.8), "headroom": HEADROOM}),
    }
    details = ("steps",)

    steps: IntProperty(name="Steps", description="The number of steps", default=_STEPS, min=1, soft_max=64, max=512)
    headroom: _length("Headroom", "The height that is kept clear over the steps")
    well: BoolProperty(
        name="Cut Well", description="If they reach a ceiling with a room over it, cut a hatch for them", default=True
    )

    @staticmethod
    def shape(kind: str, size: Sequence[float], steps: int = _STEPS, headroom: float = HEADROOM) -> shapes.Shape:
        return shapes.stairwell(size, steps, headroom) if kind == "AIR" else shapes.stairs(size, steps)

    def add(self, context: Context, name: str, shape: shapes.Shape, matrix: Matrix) -> Object:
        if self.kind == "SOLID" and self.well:
            return add_stairs(context, shape, matrix, self.headroom, self.chosen_material())
        return _AddShape.add(self, context, name, shape, matrix)

    def fields(self) -> list[str]:
        return _AddShape.fields(self) + ["well"] * (self.kind == "SOLID")


class OutlineCorner(PropertyGroup):
    at: FloatVectorProperty(name="Corner", size=2, subtype="XYZ_LENGTH")


class HAMMERITE_OT_add_prism(_AddBrush, Operator):
    bl_idname = "hammerite.add_prism"
    bl_label = "Add Outline"
    bl_options = {"REGISTER", "UNDO", "INTERNAL"}
    variants = {
        "AIR": ("Room", "Add air of any outline", {"height": 3}),
        "SOLID": ("Block", "Add a solid of any outline", {"height": 1}),
    }
    details = ("outline",)

    outline: CollectionProperty(type=OutlineCorner, name="Outline", description="Its corners in turn", options=HIDDEN)
    height: FloatProperty(
        name="Height", description="Negative to pull it the other way", subtype="DISTANCE", options={"SKIP_SAVE"}
    )

    @staticmethod
    def shape(_kind: str, outline: Sequence[OutlineCorner], height: float) -> shapes.Shape:
        return shapes.prism([corner.at[:] for corner in outline], height)

    def fields(self) -> list[str]:
        return ["height"]


SHAPES: dict[str, Any] = {
    "BOX": HAMMERITE_OT_add_box,
    "CYLINDER": HAMMERITE_OT_add_cylinder,
    "ARCH": HAMMERITE_OT_add_arch,
    "WEDGE": HAMMERITE_OT_add_wedge,
    "GABLE": HAMMERITE_OT_add_gable,
    "STAIRS": HAMMERITE_OT_add_stairs,
}


class HAMMERITE_OT_cut_well(ObjectEdit, Operator):
    """Cut a hatch over the active solid stairs or ramp, as far as they need headroom"""

    bl_idname = "hammerite.cut_well"
    bl_label = "Cut Well"

    headroom: _length("Headroom", "The height that is kept clear over the steps")

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select solid stairs or a ramp, in Object Mode")
        return (
            context.mode == "OBJECT" and context.active_object is not None and kind_of(context.active_object) == "SOLID"
        )

    def act(self, context: Context) -> None:
        if not self.properties.is_property_set("headroom"):
            self.headroom = HEADROOM / metres_per_unit(context.scene)
        cut_well(context, context.active_object, self.headroom)


class HAMMERITE_OT_add_entity(ObjectEdit, Operator):
    bl_idname = "hammerite.add_entity"
    bl_label = "Add Entity"

    kind: EnumProperty(name="Kind", description="What to add", items=_ENTITIES)

    @classmethod
    def description(cls, _: Context, properties: Any) -> str:
        return next(entry[2] for entry in _ENTITIES if entry[0] == properties.kind)

    def act(self, context: Context) -> None:
        show_new(context, [make_entity(context, self.kind)])


class HAMMERITE_MT_add(Menu):
    bl_label = "Hammerite"
    bl_description = "Add a brush, a door, a sound or a tilemap"
    bl_options = {"SEARCH_ON_KEY_PRESS"}

    def draw(self, _context: Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        for kind, fill, *_ in FILLS:
            for shape in SHAPES.values():
                layout.operator(shape.bl_idname, text=shape.bl_label.replace("Add", fill), icon=shape.icon).kind = kind
            layout.separator()
        layout.operator("hammerite.add_door", text="Door", icon="MOD_BUILD")
        layout.operator_enum(HAMMERITE_OT_add_entity.bl_idname, "kind")
        layout.separator()
        for name, icon in _GUESTS:
            if operator := getattr(bpy.types, f"HAMMERITE_OT_{name}", None):
                layout.operator(operator.bl_idname, text=operator.bl_label.removeprefix("Add "), icon=icon)


def _draw_in_add_menu(menu: Menu, _: Context) -> None:
    menu.layout.separator()
    menu.layout.menu(HAMMERITE_MT_add.__name__, icon="HOME")


CLASSES = (
    *SHAPES.values(),
    OutlineCorner,
    HAMMERITE_OT_add_prism,
    HAMMERITE_OT_cut_well,
    HAMMERITE_OT_add_entity,
    HAMMERITE_MT_add,
)
MENUS = ((bpy.types.VIEW3D_MT_add, _draw_in_add_menu),)
