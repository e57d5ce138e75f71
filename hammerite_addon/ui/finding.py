"""The Find Rooms operator."""

import bpy
from bpy.props import FloatProperty
from bpy.types import Context, Operator

from ..core.finding import SMALLEST_ROOM, WIDEST_OPENING
from ..core.steps import Steps
from ..scene.finding.finding import find_rooms
from ..scene.rebuild import rebuild
from .sliced import Sliced
from .views.sidebar import counted

_SETTINGS = ("widest_opening", "smallest_room")


class HAMMERITE_OT_find_rooms(Sliced, Operator):
    """Make an air brush for each room between the selected solids or meshes. A selected air brush is divided"""

    bl_idname = "hammerite.find_rooms"
    bl_label = "Find Rooms"
    bl_options = {"REGISTER", "UNDO"}
    doing = "Finding rooms"

    widest_opening: FloatProperty(
        name="Widest Opening (m)",
        description="Rooms part at doorways, windows and hatches up to this wide",
        default=WIDEST_OPENING,
        min=0.1,
        max=50,
        soft_max=12,
        options={"SKIP_SAVE"},
    )
    smallest_room: FloatProperty(
        name="Smallest Room (m³)",
        description="Less air than this joins the room that it is most open to",
        default=SMALLEST_ROOM,
        min=0,
        soft_max=200,
        step=100,
        options={"SKIP_SAVE"},
    )

    def steps(self, context: Context) -> Steps[set[str]]:
        if context.mode != "OBJECT":  # only there does undo take new objects away
            bpy.ops.object.mode_set(mode="OBJECT")
        # Blender's own memory of the last run knows nothing of files, or of which level is selected.
        given = {name: getattr(self, name) for name in _SETTINGS if self.properties.is_property_set(name)}
        brushes = yield from find_rooms(context, context.selected_objects, **given)
        for name in _SETTINGS:  # for the redo panel
            setattr(self, name, getattr(context.scene.hammerite.searches[-1], name))
        graph = rebuild(context, thorough=False)
        leaks = " The level leaks: see Problems." * any(each.code == "leak" for each in graph.diagnostics)
        self.report({"WARNING" if leaks else "INFO"}, f"Found {counted(len(brushes), 'room')}.{leaks}")
        return {"FINISHED"}


CLASSES = (HAMMERITE_OT_find_rooms,)
