"""The listener, what it hears, and the buttons that play it."""

from __future__ import annotations

import numpy as np
from bpy.types import Context, Panel, UILayout

from ...core.level.brush import Zone
from ...core.level.entities import Sound, Weather
from ...core.sound.bands import level_db
from ...core.sound.heard import Heard
from ...scene.record.entries import has_graph
from ...scene.sound import audition
from ...scene.sound.listener import listener_of
from ..views.baking import progress, refusal
from ..views.sidebar import Order, Sidebar, measure, paragraph
from .panels import BANDS
from .readout import Readout, decibels, is_audible, latest_readout


class HAMMERITE_PT_listen(Sidebar, Panel):
    bl_label = "Listen"
    bl_order = Order.LISTEN

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.hammerite.hearing
        row = layout.row(align=True)
        row.prop(settings, "listener", text="", icon="USER", placeholder="The view listens")
        if listener_of(context.scene) is None:
            row.operator("hammerite.add_listener", text="", icon="ADD")
        row.prop(settings, "show", text="", icon="HIDE_OFF" if settings.show else "HIDE_ON")
        _draw_buttons(layout, context)
        if not has_graph(context.scene):
            paragraph(layout, context, "Without an audio graph, weather plays 40 dB down everywhere.", "INFO")
        elif readout := latest_readout(context):
            _draw_readout(layout, context, readout)
        elif baking := progress():
            layout.progress(factor=baking.share, text=baking.text)
        if problem := refusal():
            paragraph(layout, context, problem, "ERROR", alert=True)


def _draw_buttons(layout: UILayout, context: Context) -> None:
    row, playing = layout.row(align=True), audition.is_playing()
    text, icon = ("Stop", "PAUSE") if playing else ("Audition", "PLAY_SOUND")
    row.operator("hammerite.audition", text=text, icon=icon, depress=playing)
    row.operator("hammerite.render_walk", icon="FILE_SOUND")
    if failure := audition.last_failure():
        paragraph(layout, context, failure, "ERROR", alert=True)


def _draw_readout(layout: UILayout, context: Context, readout: Readout) -> None:
    # The progress shares a row, so that the panels below stay still.
    row = layout.split(factor=0.55)
    row.label(text=_whereabouts(readout), icon="HOME", translate=False)
    if baking := progress():
        row.progress(factor=baking.share, text=baking.text)
    elif any(readout.reverb):
        right = row.row()
        right.alignment = "RIGHT"
        right.label(text=f"Reverb {readout.reverb[1]:.2f} s")
    if readout.room is None:
        return
    for source, heard in readout.heard:
        _draw_heard(layout.box().column(align=True), context, readout, source, heard)
    if not readout.heard:
        paragraph(layout, context, "Add weather, or select a sound, to see what is heard here.", "INFO")


def _whereabouts(readout: Readout) -> str:
    graph, room = readout.graph, readout.room
    if room is None:
        return "Not in any room"
    zone = "Excluded" if graph.room_brushes.excluded[room] else Zone(graph.zone[room]).name.replace("_", "-")
    return f"{graph.room_brushes.name[room]}: {zone.capitalize()}"


def _draw_heard(column: UILayout, context: Context, readout: Readout, source: Weather | Sound, heard: Heard) -> None:
    icon = "SPEAKER" if isinstance(source, Sound) else "MOD_FLUIDSIM"
    if not is_audible(source, heard.level_db):
        _pair(column, source.name, "Silent", icon)
        return
    _pair(column, source.name, decibels(heard.level_db), icon)
    bands = column.row(align=True)
    bands.active = False
    for band, level in zip(BANDS, heard.bands_db, strict=True):
        bands.label(text=f"{band} {round(level)}".replace("-", "−"))
    if heard.distance is not None and heard.delay is not None:
        _pair(column, f"Path of {measure(context.scene, heard.distance)}", f"{heard.delay * 1000:.0f} ms", "TIME")
    for way in heard.arrivals:
        if is_audible(source, way.level_db):
            _pair(column, _way_in(readout, source, way.portal), decibels(way.level_db), "FORWARD")
    if is_audible(source, all_round := float(level_db(np.array(heard.all_round_db)))):
        _pair(column, "Reverb" if isinstance(source, Sound) else "All round", decibels(all_round), "PROP_ON")


def _way_in(readout: Readout, source: Weather | Sound, portal: int | None) -> str:
    if portal:
        return readout.opening_of(portal)
    if isinstance(source, Sound):
        return "Along the path"
    return "From one side" if any(source.direction) else "Through a wall"


def _pair(layout: UILayout, name: str, value: str, icon: str) -> None:
    split = layout.split(factor=0.64)
    split.label(text=name, icon=icon, translate=False)
    right = split.row()
    right.alignment = "RIGHT"
    right.label(text=value)


CLASSES = (HAMMERITE_PT_listen,)
