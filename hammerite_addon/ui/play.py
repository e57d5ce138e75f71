"""The Game panel, Play in Godot, and the preference that says where Godot is."""

from bpy.props import StringProperty
from bpy.types import AddonPreferences, Context, Operator, Panel

from ..core.steps import Steps
from ..scene.play import play_steps
from .sliced import Sliced
from .views.sidebar import Order, Sidebar


class Preferences(AddonPreferences):
    bl_idname = __package__.rpartition(".")[0]

    godot: StringProperty(
        name="Godot",
        description="Godot's program, of version 4.4 or newer. If empty, $GODOT or an installed Godot is used",
        subtype="FILE_PATH",
    )

    def draw(self, _: Context) -> None:
        self.layout.prop(self, "godot")


def _preferences(context: Context) -> Preferences | None:
    """None if a script has registered the package without enabling it."""
    addon = context.preferences.addons.get(Preferences.bl_idname)
    return addon.preferences if addon else None


class HAMMERITE_OT_play_in_godot(Sliced, Operator):
    """Export the level to a scratch project, and walk through it in Godot from its Player Start"""

    bl_idname = "hammerite.play_in_godot"
    bl_label = "Play in Godot"
    bl_options = {"UNDO"}  # it rebuilds, and undo has to know of the data that this makes
    doing = "Starting Godot"

    def steps(self, context: Context) -> Steps[set[str]]:
        preferences = _preferences(context)
        yield from play_steps(context, preferences.godot if preferences else "")
        self.report({"INFO"}, "Godot is starting")
        return {"FINISHED"}


class HAMMERITE_PT_game(Sidebar, Panel):
    bl_label = "Game"
    bl_order = Order.GAME

    def draw(self, context: Context) -> None:
        column = self.layout.column()
        button = column.row()
        button.scale_y = 1.3
        button.operator(HAMMERITE_OT_play_in_godot.bl_idname, icon="PLAY")
        column.operator("hammerite.export_gltf", icon="EXPORT")
        column.prop(context.scene.hammerite, "highest_step")
        if preferences := _preferences(context):
            column.prop(preferences, "godot")


CLASSES = (Preferences, HAMMERITE_OT_play_in_godot, HAMMERITE_PT_game)
