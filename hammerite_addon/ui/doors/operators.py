"""Add Door and Remove Door."""

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Object, Operator

from ...core.problems.errors import HammeriteError
from ...scene.doors.adding import add_doors, hang_mesh_as, opening_at, openings_of, remove_door
from ...scene.doors.leaves import door_of
from ...scene.kinds import kind_of
from ...scene.modelling.selecting import show_new
from ...scene.rebuild import rebuild
from ..modelling.base import ObjectEdit


class HAMMERITE_OT_add_door(ObjectEdit, Operator):
    """Put a door that fits into each selected opening, or the one at the 3D cursor. A selected mesh becomes its leaf"""

    bl_idname = "hammerite.add_door"
    bl_label = "Add Door"

    style: EnumProperty(
        name="Style",
        description="How the door opens",
        items=(
            ("HINGED", "Hinged", "One leaf that swings"),
            ("DOUBLE", "Double", "Two leaves that swing apart"),
            ("SLIDING", "Sliding", "One leaf that slides into the wall"),
            ("GLASS", "Glass Pane", "A window pane, which does not move, and lets more sound through than a door"),
        ),
    )
    hinge: EnumProperty(
        name="Hinge",
        description="The side that it is hinged on or slides to, as seen when pushing it open",
        items=(("LEFT", "Left", ""), ("RIGHT", "Right", "")),
    )
    outward: BoolProperty(name="Open Outward", description="Swing into the bigger room instead of the smaller")
    model: StringProperty(
        name="Own Mesh",
        description="An object to copy and stretch to fit, instead of a panelled leaf. The object itself is left alone",
        options={"SKIP_SAVE"},
    )

    def act(self, context: Context) -> None:
        graph, selected = rebuild(context), context.selected_objects
        meshes, options = list(filter(_is_ordinary_mesh, selected)), {"hinge": self.hinge, "outward": self.outward}
        openings = openings_of(context, graph, selected)
        if meshes and not openings:
            show_new(context, [hang_mesh_as(context, mesh, self.style, **options) for mesh in meshes])
            return
        if not openings:
            if (at_cursor := opening_at(context, graph, context.scene.cursor.location)) is None:
                raise HammeriteError("Select an opening or the two rooms that it joins, or put the 3D cursor in one")
            openings = [at_cursor]
        if meshes and not self.properties.is_property_set("model"):
            self.model = meshes[0].name
        if (model := context.blend_data.objects.get(self.model)) is None and self.model:
            raise HammeriteError(f'There is no object called "{self.model}"')
        show_new(context, add_doors(context, graph, openings, self.style, model=model, **options))

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "style")
        if self.style in ("HINGED", "SLIDING"):
            layout.row().prop(self, "hinge", text="Hinge" if self.style == "HINGED" else "Slides To", expand=True)
        if self.style in ("HINGED", "DOUBLE"):
            layout.prop(self, "outward")
        layout.prop_search(self, "model", context.blend_data, "objects")


def _is_ordinary_mesh(obj: Object) -> bool:
    return obj.type == "MESH" and kind_of(obj) == "NONE" and not door_of(obj)


class HAMMERITE_OT_remove_door(ObjectEdit, Operator):
    """Delete the active door and the leaves that were made for it. A mesh of your own stays"""

    bl_idname = "hammerite.remove_door"
    bl_label = "Remove Door"

    def act(self, context: Context) -> None:
        if not (door := door_of(context.active_object)) or not door.is_editable or door.override_library:
            raise HammeriteError("Select a door of this file first")
        remove_door(door)


CLASSES = (HAMMERITE_OT_add_door, HAMMERITE_OT_remove_door)
