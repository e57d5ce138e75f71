"""The active brush: its settings, and what it became."""

from __future__ import annotations

import numpy as np
from bpy.types import Context, Menu, Panel, UILayout

from ...core.level.entities import Bands
from ...core.level.graph import Graph
from ...scene.kinds import BRUSH_KINDS, kind_of
from ...scene.sound.acoustics import Needs
from ...scene.sync.reader import keys_of
from .baking import answering
from .memo import remembered
from .shown import MOST_ROOMS_EXPLAINED, active_rooms, chain_of, shown_graph
from .sidebar import Order, Sidebar, counted, measure, paragraph

_BANDS = ("Low", "Mid", "High")
_ZONES = {1: "Interior", 2: "Exterior", 3: "Semi-exterior"}


def _active_kind(context: Context) -> str:
    return kind_of(context.active_object) if context.active_object else "NONE"


def _made_rooms(context: Context) -> tuple[int, ...]:
    graph = shown_graph(context)
    return active_rooms(context, graph) if graph else ()


class HAMMERITE_MT_fill(Menu):
    bl_label = "Fill"
    bl_description = "Air hollows out a room. A solid fills air of the same or a lower order"

    def draw(self, context: Context) -> None:
        for kind in BRUSH_KINDS:
            self.layout.prop_enum(context.active_object.hammerite, "kind", kind)


class HAMMERITE_PT_brush(Sidebar, Panel):
    bl_label = "Brush"
    bl_order = Order.OBJECT

    @classmethod
    def poll(cls, context: Context) -> bool:
        return _active_kind(context) in BRUSH_KINDS or bool(_made_rooms(context))

    def draw(self, context: Context) -> None:
        layout = self.layout
        if _active_kind(context) not in BRUSH_KINDS:
            paragraph(layout, context, "This object instances brushes. Their settings are on the originals.", "INFO")
            return
        settings = context.active_object.hammerite
        split = layout.split(factor=0.42, align=True)
        left = split.split(factor=0.58, align=True)
        fill, order, lighting = (each.column(align=True) for each in (left, left, split))
        fill.label(text="Fill")
        fill.menu(HAMMERITE_MT_fill.__name__, text=settings.kind.title())
        order.label(text="Order")
        order.prop(settings, "order", text="")
        lighting.active = settings.kind == "AIR"
        lighting.label(text="Interior / exterior")
        lighting.prop(settings, "lighting", text="")
        row = layout.row()
        row.prop(settings, "own_uvs")
        if settings.kind == "AIR":
            row.prop(settings, "passage")
            layout.prop(settings, "hide_walls")
        obj = context.active_object
        if obj.type == "MESH" and obj.data.is_editable and obj.mode == "OBJECT" and not settings.own_uvs:
            layout.prop(settings.modelling, "lock_textures")
        if len(context.view_layer.objects.selected) > 1:
            layout.operator("hammerite.copy_settings", icon="COPYDOWN")


class HAMMERITE_PT_brush_audio(Sidebar, Panel):
    bl_label = "Audio"
    bl_parent_id = "HAMMERITE_PT_brush"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return _active_kind(context) == "AIR"

    def draw(self, context: Context) -> None:
        settings = context.active_object.hammerite
        heard = self.layout.column()
        heard.active = not settings.excluded
        zone = heard.split(factor=0.35)
        zone.label(text="Zone Type")
        zone.prop(settings, "zone", text="")
        exposure = heard.row()
        exposure.active = settings.zone == "SEMI_EXTERIOR"
        exposure.prop(settings, "exposure")
        row = heard.row()
        row.label(text="Reverb Time")
        row.prop(settings, "override_reverb", text="Override")
        bands = heard.row(align=True)
        graph, rooms = shown_graph(context), _made_rooms(context)
        if settings.override_reverb:
            for index, band in enumerate(_BANDS):
                bands.prop(settings, "reverb", index=index, text=band)
        elif graph and rooms:
            times = _reverb(graph, rooms[0], 0)
            for band, seconds in zip(_BANDS, times or (0, 0, 0), strict=True):
                bands.label(text=f"{band} {seconds:.2f} s" if seconds else f"{band} {'–' if times else '…'}")
        self.layout.prop(settings, "excluded")


class HAMMERITE_PT_brush_result(Sidebar, Panel):
    bl_label = "Result"
    bl_parent_id = "HAMMERITE_PT_brush"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return shown_graph(context) is not None

    def draw(self, context: Context) -> None:
        layout, graph, rooms = self.layout, shown_graph(context), _made_rooms(context)
        assert graph is not None
        keys = tuple(keys_of(context.scene, context.active_object))
        if not rooms:
            paragraph(layout, context, _without_rooms(graph, keys), "INFO")
        for room in rooms[:MOST_ROOMS_EXPLAINED]:
            _draw_room(layout, context, graph, room, rooms.index(room) if len(rooms) > 1 else None)
        if len(rooms) > MOST_ROOMS_EXPLAINED:
            layout.label(text=f"And {counted(len(rooms) - MOST_ROOMS_EXPLAINED, 'smaller room')}")
        if any(chain_of(graph, room).rooms for room in rooms[:MOST_ROOMS_EXPLAINED]):
            layout.prop(context.scene.hammerite.view, "show_sky_chain", toggle=True)


def _draw_room(layout: UILayout, context: Context, graph: Graph, room: int, slot: int | None) -> None:
    rooms, chain = graph.rooms, chain_of(graph, room)
    box = layout.box().column()
    parts = f"{counted(rooms.cells.counts[room], 'cell')}, {counted(_portal_count(graph, room), 'portal')}"
    size = measure(context.scene, rooms.volume[room], "VOLUME")
    paragraph(box, context, f"Room {rooms.id[room]}, {size}\n{parts}", "HOME")
    paragraph(box, context, chain.reason, "LIGHT_SUN" if chain.rooms else "SHADING_SOLID")
    sound = f"{_ZONES[graph.zone[room]]} zone"
    if slot is not None and (times := _reverb(graph, room, slot)):
        sound += f", {times[1]:.2f} s of reverb"
    paragraph(box, context, "Excluded from audio" if graph.room_brushes.excluded[room] else sound, "SPEAKER")


def _reverb(graph: Graph, row: int, slot: int) -> Bands | None:
    """None until it is baked. Each room that is on show at once has its own slot."""
    room = int(graph.rooms.id[row])
    acoustics = answering(f"reverb {slot}", graph, Needs(rooms=(room,)))
    return acoustics.room_reverb(room) if acoustics else None


@remembered(MOST_ROOMS_EXPLAINED)
def _portal_count(graph: Graph, room: int) -> int:
    return int((graph.portal_rooms == room).sum())


@remembered()
def _without_rooms(graph: Graph, keys: tuple[int, ...]) -> str:
    """What became of a solid, or of air that made no room."""
    own = np.isin(graph.brushes.key, keys)
    if not own.any():
        return "Not in the graph yet. Rebuild to carve it."
    alone = (each for each in graph.diagnostics if len(each.brushes) == 1 and each.brushes[0] in keys)
    if problem := next(alone, None):
        return problem.message
    walls = graph.rooms.walls
    names = sorted(set(graph.room_brushes.name[walls.owners[np.isin(walls.values.source, keys)]]))
    if not names:
        return "It makes no walls: it reaches into no air of the same or a lower order."
    more = f" and {len(names) - MOST_ROOMS_EXPLAINED} more" if len(names) > MOST_ROOMS_EXPLAINED else ""
    return "It makes walls in " + ", ".join(f'"{name}"' for name in names[:MOST_ROOMS_EXPLAINED]) + f"{more}."


CLASSES = (HAMMERITE_MT_fill, HAMMERITE_PT_brush, HAMMERITE_PT_brush_audio, HAMMERITE_PT_brush_result)
