"""Lists of problems, rooms and portals, which frame what is clicked.

Blender's lists need a collection, but filling one with a large level after each edit would be slow. So each collection
holds only blank items, as many as there are rows, and the few rows on screen look themselves up in the graph.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Context, Panel, PropertyGroup, UILayout, UIList

from ...core.level.graph import Graph
from ...core.plan.search import find_portals, find_problems, find_rooms
from ...scene.fixes import fix_for
from .framing import show_portal, show_problem, show_room
from .memo import remembered
from .shown import shown_graph
from .sidebar import Order, Sidebar, counted, in_units, measure, paragraph

_SEVERITY_ICONS = {"error": "CANCEL", "warning": "ERROR"}
_FEW_PROBLEMS = 4
_MOST_ROWS = 300
"""Blender walks through every row on each redraw, and nobody scrolls further than this."""


class _Found(NamedTuple):
    rows: list[int]
    numbers: list[int]
    """One for each row, that outlasts edits: its id, or a problem's place in line."""
    left_out: int


@remembered(3)
def _found(graph: Graph, kind: str, query: str) -> _Found:
    rows = {"problems": find_problems, "rooms": find_rooms, "portals": find_portals}[kind](graph, query)
    shown = rows[:_MOST_ROWS]
    numbers = range(1, len(shown) + 1) if kind == "problems" else getattr(graph, kind).id[shown].tolist()
    return _Found(shown.tolist(), list(numbers), len(rows) - len(shown))


@remembered(3)
def _position(graph: Graph, kind: str, query: str, chosen: int) -> int:
    numbers = _found(graph, kind, query).numbers
    return numbers.index(chosen) if chosen in numbers else 0 if kind == "problems" else -1


def _get_active(listing: Listing) -> int:
    """Blender asks several times for each row, so this is worked out once, as the list is drawn."""
    return listing.position


def _set_active(listing: Listing, position: int) -> None:
    graph = shown_graph(bpy.context)
    numbers = _found(graph, listing.kind, listing.query).numbers if graph else []
    listing.chosen, listing.position = numbers[position] if 0 <= position < len(numbers) else 0, position


def _show_active(listing: Listing, context: Context) -> None:
    graph = shown_graph(context)
    row = listing.active_row(graph) if graph else None
    if graph is None or row is None:
        return
    if listing.kind == "portals":
        show_portal(context, graph, row)
        return
    context.window_manager.hammerite_lists.portals.chosen = 0
    if listing.kind == "rooms":
        show_room(context, graph, row)
    else:
        show_problem(context, graph.diagnostics[row])


class Blank(PropertyGroup):
    pass


class Listing:
    kind = ""
    blanks: CollectionProperty(type=Blank)
    query: StringProperty(name="Search", description="Parts of names, or an id", options={"TEXTEDIT_UPDATE"})
    chosen: IntProperty()
    position: IntProperty()
    active: IntProperty(
        name="Show", description="Frame it in the viewport", get=_get_active, set=_set_active, update=_show_active
    )

    def rows(self, graph: Graph) -> list[int]:
        return _found(graph, self.kind, self.query).rows

    def active_row(self, graph: Graph) -> int | None:
        rows, position = self.rows(graph), _position(graph, self.kind, self.query, self.chosen)
        return rows[position] if 0 <= position < len(rows) else None

    def draw(self, layout: UILayout, graph: Graph, height: int) -> None:
        self.position = _position(graph, self.kind, self.query, self.chosen)
        blanks, count = self.blanks, len(self.rows(graph))
        for index in reversed(range(count, len(blanks))):
            blanks.remove(index)
        for _ in range(count - len(blanks)):
            blanks.add()
        layout.template_list("HAMMERITE_UL_listing", self.kind, self, "blanks", self, "active", rows=height)
        if left_out := _found(graph, self.kind, self.query).left_out:
            layout.label(text=f"Search to find {left_out:,} more")

    def draw_search(self, layout: UILayout) -> None:
        layout.prop(self, "query", text="", icon="VIEWZOOM", placeholder="Search")


class ProblemListing(Listing, PropertyGroup):
    kind = "problems"


class RoomListing(Listing, PropertyGroup):
    kind = "rooms"


class PortalListing(Listing, PropertyGroup):
    kind = "portals"


class Listings(PropertyGroup):
    problems: PointerProperty(type=ProblemListing)
    rooms: PointerProperty(type=RoomListing)
    portals: PointerProperty(type=PortalListing)


class HAMMERITE_UL_listing(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, listing: Listing, _item: Any, _icon: int, _a: Any, _p: str, index: int
    ) -> None:
        graph = shown_graph(context)
        if graph and index < len(rows := listing.rows(graph)):
            _draw_row(layout, *_row_texts(graph, listing.kind, rows[index], context.scene.unit_settings.system))

    def draw_filter(self, context: Context, layout: UILayout) -> None:
        """Blank items cannot be filtered or sorted; the search field does that."""


@remembered(64)
def _row_texts(graph: Graph, kind: str, row: int, units: str) -> tuple[str, str, str]:
    """Its icon, its name and a detail."""
    if kind == "problems":
        problem = graph.diagnostics[row]
        about = problem.subject or next(iter(problem.objects), "")
        return _SEVERITY_ICONS[problem.severity], problem.code.replace("-", " ").capitalize(), about
    if kind == "rooms":
        icon = "LIGHT_SUN" if graph.reaches_sky[row] else "SHADING_SOLID"
        return icon, graph.room_brushes.name[row], in_units(units, graph.rooms.volume[row], "VOLUME")
    if name := graph.portals.name[row]:
        return "BOOKMARKS", name, ""
    return "MESH_PLANE" if graph.portals.aperture[row] else "SELECT_INTERSECT", _between(graph, row), ""


def _draw_row(layout: UILayout, icon: str, name: str, detail: str) -> None:
    left = layout.split(factor=0.66) if detail else layout
    left.label(text=name, icon=icon, translate=False)
    if detail:
        right = left.row()
        right.alignment, right.active = "RIGHT", False
        right.label(text=detail, translate=False)


def _between(graph: Graph, portal: int) -> str:
    return " ↔ ".join(graph.room_brushes.name[graph.portal_rooms[portal]])


class HAMMERITE_PT_problems(Sidebar, Panel):
    bl_label = ""
    bl_order = Order.PROBLEMS

    @classmethod
    def poll(cls, context: Context) -> bool:
        graph = shown_graph(context)
        return graph is not None and bool(graph.diagnostics)

    def draw_header(self, context: Context) -> None:
        if graph := shown_graph(context):
            self.layout.label(text=counted(len(graph.diagnostics), "Problem"))

    def draw(self, context: Context) -> None:
        graph, listing = shown_graph(context), context.window_manager.hammerite_lists.problems
        assert graph is not None
        if listing.query or len(graph.diagnostics) > _FEW_PROBLEMS:
            listing.draw_search(self.layout)
        listing.draw(self.layout, graph, min(len(graph.diagnostics), _FEW_PROBLEMS))
        if (row := listing.active_row(graph)) is not None:
            problem = graph.diagnostics[row]
            paragraph(self.layout, context, problem.message, _SEVERITY_ICONS[problem.severity])
            if fix := fix_for(problem):
                button = self.layout.operator("hammerite.fix_problem", text=fix.label, icon="TOOL_SETTINGS")
                button.code, button.message, button.position = problem.code, problem.message, problem.position


@remembered()
def _counts(graph: Graph) -> dict[str, str]:
    """To a designer a doorway is no room, though it is one in the graph."""
    apertures, passages = int(graph.portals.aperture.sum()), int(graph.room_brushes.passage.sum())
    return {
        "Rooms": f"{counted(len(graph.rooms) - passages, 'room')}, {counted(passages, 'passage')}",
        "Portals": f"{counted(apertures, 'aperture')}, {counted(len(graph.portals) - apertures, 'overlap')}",
    }


class _Searchable(Sidebar):
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return shown_graph(context) is not None

    def draw_header_preset(self: Panel, context: Context) -> None:
        if graph := shown_graph(context):
            self.layout.active = False
            self.layout.label(text=_counts(graph)[self.bl_label], translate=False)

    def draw(self: Panel, context: Context) -> None:
        graph, listing = shown_graph(context), getattr(context.window_manager.hammerite_lists, self.bl_label.lower())
        listing.draw_search(self.layout)
        listing.draw(self.layout, graph, 6)
        if (row := listing.active_row(graph)) is not None:
            self.draw_active(context, graph, row)


class HAMMERITE_PT_rooms(_Searchable, Panel):
    bl_label = "Rooms"
    bl_order = Order.ROOMS

    def draw_active(self, context: Context, graph: Graph, row: int) -> None:
        self.layout.label(text=f"Room {graph.rooms.id[row]}, {counted(graph.rooms.cells.counts[row], 'cell')}")


class HAMMERITE_PT_portals(_Searchable, Panel):
    bl_label = "Portals"
    bl_order = Order.PORTALS

    def draw_active(self, context: Context, graph: Graph, row: int) -> None:
        layout, portals = self.layout, graph.portals
        number, area = int(portals.id[row]), measure(context.scene, portals.area[row], "AREA")
        if portals.aperture[row]:
            paragraph(layout, context, f"Aperture {number}, {area}: {_between(graph, row)}")
            layout.operator("hammerite.rename_opening", icon="BOOKMARKS").portal = number
        else:
            paragraph(layout, context, f"Overlap {number}: {_between(graph, row)}. It has no opening to name.")
            layout.operator("hammerite.trim_overlap", icon="SELECT_SUBTRACT").portal = number


CLASSES = (
    Blank,
    ProblemListing,
    RoomListing,
    PortalListing,
    Listings,
    HAMMERITE_UL_listing,
    HAMMERITE_PT_problems,
    HAMMERITE_PT_rooms,
    HAMMERITE_PT_portals,
)
PROPERTIES = ((bpy.types.WindowManager, "hammerite_lists", Listings),)
