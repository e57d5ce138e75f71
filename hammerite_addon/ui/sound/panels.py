"""The settings of the active weather or sound, of a material, and of daylight."""

from __future__ import annotations

from bpy.types import Context, Material, Panel, PropertyGroup, UILayout

from ...core.level.entities import Bands
from ...core.level.graph import is_sky
from ...core.sound.presets import CUSTOM
from ...scene.kinds import kind_of
from ...scene.record.entries import has_graph
from ...scene.sound import daylight
from ...scene.sound.entities import surface_of
from ...scene.sound.files import is_missing
from ..views.sidebar import Order, Sidebar, paragraph

BANDS = ("Low", "Mid", "High")


class _EntityPanel(Sidebar):
    bl_order = Order.OBJECT
    bl_label: str

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.active_object is not None and kind_of(context.active_object) == cls.bl_label.upper()


def _draw_playback(layout: UILayout, context: Context, settings: PropertyGroup) -> None:
    row = layout.row(align=True)
    row.prop(settings, "sound_file", text="", icon="FILE_SOUND", placeholder="Sound file")
    row.operator("hammerite.choose_sound", text="", icon="FILEBROWSER")
    if is_missing(context.scene, settings.sound_file):
        paragraph(layout, context, f'"{settings.sound_file}" is not in the sounds folder', "ERROR", alert=True)
    layout.prop(settings, "volume", text="Volume (dB)")
    row = layout.row()
    row.prop(settings, "autoplay")
    row.prop(settings, "loop")
    split = layout.split(factor=0.3)
    split.label(text="Sounds")
    split.prop(context.scene.hammerite.hearing, "sounds_folder", text="")


class HAMMERITE_PT_weather(_EntityPanel, Panel):
    bl_label = "Weather"

    def draw(self, context: Context) -> None:
        weather = context.active_object.hammerite.weather
        if not weather.sound_file:
            self.layout.operator("hammerite.make_rain", icon="MOD_FLUIDSIM")
        _draw_playback(self.layout, context, weather)
        column = self.layout.column(align=True)
        column.label(text="Direction of travel" if any(weather.direction) else "Direction: from the ways out")
        column.row(align=True).prop(weather, "direction", text="")


class HAMMERITE_PT_sound(_EntityPanel, Panel):
    bl_label = "Sound"

    def draw(self, context: Context) -> None:
        _draw_playback(self.layout, context, context.active_object.hammerite.sound)


def _draw_acoustics(layout: UILayout, material: Material, label: str) -> None:
    row, settings = layout.split(factor=0.5), material.hammerite
    row.label(text=label, translate=False)
    if is_sky(material.name):
        row.label(text="Sky absorbs all")
        return
    row.prop(settings, "preset", text="")
    surface = surface_of(material)
    _draw_bands(layout, settings, "absorption", "Absorbs", surface.absorption)
    layout.prop(settings, "passes_sound")
    if settings.passes_sound:
        _draw_bands(layout, settings, "transmission", "10 cm pass", surface.transmission)


def _draw_bands(layout: UILayout, settings: PropertyGroup, name: str, label: str, shares: Bands) -> None:
    """A preset's figures are only shown."""
    row = layout.split(factor=0.36)
    row.label(text=label)
    if settings.preset == CUSTOM:
        column = row.column(align=True)
        for index, band in enumerate(BANDS):
            column.prop(settings, name, index=index, text=band, slider=True)
    else:
        row.label(text=" / ".join(f"{100 * share:.2g}" for share in shares) + " %")


class HAMMERITE_PT_brush_materials(Sidebar, Panel):
    bl_label = "Wall Acoustics"
    bl_parent_id = "HAMMERITE_PT_brush"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        materials = dict.fromkeys(slot.material for slot in context.active_object.material_slots if slot.material)
        for material in materials:
            _draw_acoustics(self.layout.box().column(), material, material.name)
        if not materials:
            paragraph(self.layout, context, "Walls are Generic until they have a material.", "INFO")


class HAMMERITE_PT_material(Panel):
    bl_label = "Hammerite Acoustics"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "material"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.material is not None

    def draw(self, context: Context) -> None:
        _draw_acoustics(self.layout, context.material, "Sounds Like")


class HAMMERITE_PT_daylight(Sidebar, Panel):
    """It shows only while there is something to do."""

    bl_label = "Daylight"
    bl_order = Order.PROBLEMS + 1

    @classmethod
    def poll(cls, context: Context) -> bool:
        return has_graph(context.scene) and bool(daylight.unlinked_suns(context.scene))

    def draw(self, context: Context) -> None:
        names = ", ".join(f'"{sun.name}"' for sun in daylight.unlinked_suns(context.scene)[:3])
        paragraph(self.layout, context, f"{names} can shine into rooms that do not reach the sky.", "LIGHT_SUN")
        self.layout.operator("hammerite.link_suns", icon="LINKED")


CLASSES = (
    HAMMERITE_PT_weather,
    HAMMERITE_PT_sound,
    HAMMERITE_PT_brush_materials,
    HAMMERITE_PT_material,
    HAMMERITE_PT_daylight,
)
