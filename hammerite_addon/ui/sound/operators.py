"""Audition, Render Walk, and adding a listener or a sun."""

from pathlib import Path

import bpy
from bpy.props import StringProperty
from bpy.types import Context, Event, Menu, Operator
from bpy_extras.io_utils import ExportHelper

from ...core.steps import Steps
from ...scene.kinds import kind_of
from ...scene.modelling.selecting import show_new
from ...scene.sound import audition, daylight
from ...scene.sound.audaspace import aud
from ...scene.sound.files import make_rain, name_in_folder, sound_path
from ...scene.sound.listener import add_listener
from ...scene.sound.walk import walk_steps
from ..reporting import reporting
from ..sliced import Sliced
from ..views.viewport import redraw_viewports


class HAMMERITE_OT_audition(Operator):
    """Start or stop playing the weather and sounds as the listener hears them"""

    bl_idname = "hammerite.audition"
    bl_label = "Audition"

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set(audition.NO_AUD)
        return aud is not None

    @reporting
    def execute(self, context: Context) -> set[str]:
        if audition.is_playing():
            audition.stop()
        else:
            for warning in audition.start(context, on_failure=redraw_viewports):
                self.report({"WARNING"}, warning)
        return {"FINISHED"}


class HAMMERITE_OT_render_walk(Sliced, Operator, ExportHelper):
    """Write what the listener hears over the scene's frame range as a stereo WAV file"""

    bl_idname = "hammerite.render_walk"
    bl_label = "Render Walk"
    bl_options = {"UNDO"}  # it rebuilds

    filename_ext = ".wav"
    filter_glob: StringProperty(default="*.wav", options={"HIDDEN"})
    doing = "Rendering the walk"

    def steps(self, context: Context) -> Steps[set[str]]:
        path = Path(bpy.path.abspath(self.filepath))
        warnings = yield from walk_steps(context, path)
        self.report({"WARNING" if warnings else "INFO"}, ". ".join([f"Wrote {path.name}", *warnings]))
        return {"FINISHED"}


class HAMMERITE_OT_choose_sound(Operator):
    """Choose the sound file. Its path is kept from the sounds folder if it is in there"""

    bl_idname = "hammerite.choose_sound"
    bl_label = "Choose Sound"
    bl_options = {"UNDO", "INTERNAL"}

    filepath: StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE"})
    filter_glob: StringProperty(default="*.wav;*.ogg;*.flac;*.mp3;*.opus;*.aif;*.aiff", options={"HIDDEN"})

    @classmethod
    def poll(cls, context: Context) -> bool:
        obj = context.active_object
        return obj is not None and not obj.library and kind_of(obj) in ("WEATHER", "SOUND")

    def invoke(self, context: Context, event: Event) -> set[str]:
        name = self._settings(context).sound_file
        self.filepath = f"{sound_path(context.scene, name)}{'' if name else '/'}"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Context) -> set[str]:
        self._settings(context).sound_file = name_in_folder(context.scene, self.filepath)
        return {"FINISHED"}

    def _settings(self, context: Context) -> bpy.types.PropertyGroup:
        settings = context.active_object.hammerite
        return getattr(settings, settings.kind.lower())


class HAMMERITE_OT_make_rain(Operator):
    """Write a loop of synthesised rain into the sounds folder, and have this weather play it"""

    bl_idname = "hammerite.make_rain"
    bl_label = "Make Rain"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        obj = context.active_object
        return obj is not None and not obj.library and kind_of(obj) == "WEATHER"

    @reporting
    def execute(self, context: Context) -> set[str]:
        context.active_object.hammerite.weather.sound_file = make_rain(context.scene)
        return {"FINISHED"}


class _Adding:
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.mode == "OBJECT" and not context.collection.library


class HAMMERITE_OT_add_listener(_Adding, Operator):
    """Add an object that hears the level, at ear height over the 3D cursor"""

    bl_idname = "hammerite.add_listener"
    bl_label = "Add Listener"

    def execute(self, context: Context) -> set[str]:
        show_new(context, [add_listener(context)])
        return {"FINISHED"}


class HAMMERITE_OT_add_sun(_Adding, Operator):
    """Add a Sun lamp that shines through sky faces, and not on rooms that do not reach the sky"""

    bl_idname = "hammerite.add_sun"
    bl_label = "Add Sun"

    def execute(self, context: Context) -> set[str]:
        show_new(context, [daylight.add_sun(context)])
        return {"FINISHED"}


class HAMMERITE_OT_link_suns(Operator):
    """Set the light linking of this scene's Sun lamps, so that they stay off rooms that do not reach the sky"""

    bl_idname = "hammerite.link_suns"
    bl_label = "Keep Sun Out of Interiors"
    bl_options = {"REGISTER", "UNDO"}

    def execute(self, context: Context) -> set[str]:
        for sun in daylight.unlinked_suns(context.scene):
            daylight.link_sun(context.scene, sun)
        return {"FINISHED"}


def _draw_export_entry(menu: Menu, context: Context) -> None:
    menu.layout.operator(HAMMERITE_OT_render_walk.bl_idname, text="Hammerite Walk (.wav)")


CLASSES = (
    HAMMERITE_OT_audition,
    HAMMERITE_OT_render_walk,
    HAMMERITE_OT_choose_sound,
    HAMMERITE_OT_make_rain,
    HAMMERITE_OT_add_listener,
    HAMMERITE_OT_add_sun,
    HAMMERITE_OT_link_suns,
)
MENUS = ((bpy.types.TOPBAR_MT_file_export, _draw_export_entry),)
