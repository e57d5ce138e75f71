"""A floorplan as SVG. The drawing's own coordinates are whole millimetres, with Y down."""

import math
import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from ..arrays.indexing import Array, group_rows
from ..arrays.table import Ragged
from ..geometry.polygons import Polygons
from ..level.graph import Graph
from ..problems.errors import HammeriteError
from ..sound.acoustics import Acoustics
from .circles import circles
from .colours import cell_colours
from .doors import door_lines
from .names import name_spots
from .palette import DOOR, OPENING_NAME, OVERLAYS, PAPER, WARNING, Pen, pens_of
from .slicing import AXES, Cut, Section, best_depth, label_spots, section
from .weather import weather_patches

_DRAWING_PIXELS = 1000
_MARGIN, _LEGEND_WIDTH, _LINE_HEIGHT = 40, 190, 22
_LEAST_HEIGHT = 400
_COARSEST_PIXEL = 60
"""In millimetres. Lines and names in a large level stay in proportion to its rooms, to be read by zooming in."""
_FONT, _LETTER_WIDTH = 13, 0.6
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def plan_svg(
    graph: Graph,
    view: str = "TOP",
    depth: float | None = None,
    overlay: str = "ROOMS",
    acoustics: Acoustics | None = None,
) -> str:
    """Draw the level's section at a depth in metres; by default where it cuts the most rooms and openings.

    The weather is that of the acoustics, by default a draft of the graph's.
    """
    for what, choice, choices in (("view", view, AXES), ("overlay", overlay, OVERLAYS)):
        if choice not in choices:
            raise HammeriteError(f"There is no {what} {choice!r}. Choose from {', '.join(choices)}.")
    if depth is not None and not math.isfinite(depth):
        raise HammeriteError(f"The slice depth must be a finite number, not {depth}.")
    cut = Cut(view, best_depth(graph, view) if depth is None else depth)
    found = section(graph, cut)

    # The page frames the whole level, so that slices at different depths line up.
    corners = _flat(graph.rooms.box.reshape(-1, 3) if len(graph.rooms) else np.eye(3), cut)
    low, size = corners.min(axis=0), np.maximum(np.ptp(corners, axis=0), 1)
    pixel = size.max() / _DRAWING_PIXELS
    width, height = (round(side / pixel) + 2 * _MARGIN for side in size)
    page = {"width": width + _LEGEND_WIDTH, "height": max(height, _LEAST_HEIGHT)}
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "sans-serif", "stroke": "none"})
    _set(root, **page, viewBox="0 0 {width} {height}".format(**page))
    _add(root, "title", f"{view.title()} view: {OVERLAYS[overlay].label}")
    _add(root, "rect", **page, fill=_hex(PAPER))
    placement = f"translate({_MARGIN} {_MARGIN}) scale({1 / pixel:.9g}) translate({-low[0]} {-low[1]})"
    drawing = _add(root, "g", id="plan", transform=placement)
    fine = min(pixel, _COARSEST_PIXEL)
    _draw_fills(drawing, graph, found, overlay)
    if overlay == "WEATHER" and len(found.fills):
        _draw_weather(drawing, acoustics or Acoustics(graph).draft, found)
    strokes = {kind: (pen, found.lines[kind].ends) for kind, pen in pens_of(overlay).items()}
    strokes |= {"doors": (DOOR, door_lines(graph, cut))} if graph.entities.doors else {}
    for kind, (pen, ends) in strokes.items():
        path = "M%d %dL%d %d" * len(ends) % tuple(_flat(ends, cut).ravel().tolist())
        _add(drawing, "path", id=kind, d=path, fill="none", **_stroke(pen, fine))
    _draw_problems(drawing, graph, cut, fine)
    _draw_names(drawing, graph, found, fine)
    legend = _add(root, "g", id="legend", transform=f"translate({width} {_MARGIN})")
    _draw_legend(legend, cut, overlay, [pen for pen, _ in strokes.values()], pixel)
    indent(root, "")
    return tostring(root, encoding="unicode") + "\n"


def _draw_fills(parent: Element, graph: Graph, found: Section, overlay: str) -> None:
    """One path for all of a room that has one colour, so that no seams show between its pieces."""
    group = _add(parent, "g", id="rooms")
    numbers, first = group_rows(graph.rooms.id[found.room], found.cell * (overlay == "CELLS"))
    rooms = found.room[first]
    colours = cell_colours(graph, overlay, rooms, found.cell[first]).tolist()
    details = zip(graph.rooms.id[rooms].tolist(), graph.room_brushes.name[rooms], colours, strict=True)
    for path, (room, name, colour) in zip(_paths(found.fills, numbers, found.cut), details, strict=True):
        _add(_add(group, "path", d=path, fill=_hex(colour), data_room=room), "title", name)


def _draw_weather(parent: Element, acoustics: Acoustics, found: Section) -> None:
    """One path for each colour. Smoothed edges would show as a grid between the patches."""
    group = _add(parent, "g", id="weather", shape_rendering="crispEdges", pointer_events="none")
    patches, colours = weather_patches(acoustics, found.fills)
    numbers, first = group_rows(*(255 * colours).round().astype(np.int64).T)
    for path, colour in zip(_paths(patches, numbers, found.cut), colours[first].tolist(), strict=True):
        _add(group, "path", d=path, fill=_hex(colour))


def _paths(polygons: Polygons, groups: Array, cut: Cut) -> Iterator[str]:
    """Path data for each group of polygons. Groups are numbered from 0, without gaps."""
    grouped = Ragged.grouped(polygons, groups, 0)
    numbers, sizes = iter(_flat(grouped.values.values, cut).ravel().tolist()), iter(grouped.values.counts.tolist())
    for count in grouped.counts.tolist():
        yield "".join(f"M{' '.join([str(next(numbers)) for _ in range(2 * next(sizes))])}Z" for _ in range(count))


def _draw_problems(parent: Element, graph: Graph, cut: Cut, pixel: float) -> None:
    group = _add(parent, "g", id="problems", fill="none", stroke_width=2.5 * pixel, pointer_events="all")
    points, colours = circles(graph, cut)
    for problem, (x, y), colour in zip(graph.diagnostics, _flat(points, cut).tolist(), colours.tolist(), strict=True):
        circle = _add(group, "circle", cx=x, cy=y, r=15 * pixel, stroke=_hex(colour), opacity=colour[3])
        _add(circle, "title", problem.message)


def _draw_names(parent: Element, graph: Graph, found: Section, pixel: float) -> None:
    group = _add(parent, "g", id="names", text_anchor="middle", fill="#fff")
    # An outline keeps names readable on any fill.
    _set(group, stroke=_hex(PAPER), stroke_width=2.5 * pixel, stroke_linejoin="round", paint_order="stroke")
    rooms, spots, widths = label_spots(graph, found)
    order = graph.rooms.id[rooms].argsort()
    names, places = graph.room_brushes.name[rooms[order]], _flat(spots[order], found.cut).tolist()
    for name, (x, y), width in zip(names, places, widths[order].tolist(), strict=True):
        size = min(_FONT * pixel, 900 * width / (_LETTER_WIDTH * max(len(name), 1)))
        _add(group, "text", name, x=x, y=round(y + size / 3), font_size=size, stroke_width=size / 5)
    spots, names = name_spots(graph, found.cut)
    for name, (x, y) in zip(names, _flat(spots, found.cut).tolist(), strict=True):
        _add(group, "text", name, x=x, y=round(y - 7 * pixel), font_size=11 * pixel, fill=_hex(OPENING_NAME))


def _draw_legend(group: Element, cut: Cut, overlay: str, pens: Sequence[Pen], pixel: float) -> None:
    _set(group, font_size=_FONT, fill="#e8e8e8")
    rows = iter(range(0, _LEAST_HEIGHT, _LINE_HEIGHT))

    def entry(label: str, tag: str, **attributes: object) -> None:
        row = _add(group, "g", transform=f"translate(0 {next(rows) + 10})")
        _add(row, tag, **attributes)
        _add(row, "text", label, x=30, y=4.5)

    _add(group, "text", OVERLAYS[overlay].label, y=next(rows) + 12, font_size=16, font_weight="bold")
    _add(group, "text", f"{cut.view.title()} view, {'XYZ'[cut.axis]} = {cut.depth:.6g} m", y=next(rows) + 10)
    for label, colour in OVERLAYS[overlay].legend:
        entry(label, "rect", y=-7, width=20, height=14, rx=3, fill=_hex(colour))
    for pen in pens:
        entry(pen.label, "path", d="M2 0H18", **_stroke(pen, 1))
    entry("Problem", "circle", cx=10, r=7, fill="none", stroke=_hex(WARNING), stroke_width=2)
    metres = 10 ** math.floor(math.log10(0.15 * pixel))
    bar = _add(group, "g", transform=f"translate(0 {next(rows) + 24})")
    _add(bar, "path", d=f"M0 -5V0H{1000 * metres / pixel:.2f}V-5", fill="none", stroke="#e8e8e8")
    _add(bar, "text", f"{metres:g} m", y=16)


def _flat(points: Array, cut: Cut) -> Array:
    return (points[..., cut.across].clip(-1e9, 1e9) * (1000, -1000)).round().astype(np.int64)


def _stroke(pen: Pen, pixel: float) -> dict[str, object]:
    return {
        "stroke": _hex(pen.colour),
        "stroke_opacity": pen.colour[3],
        "stroke_width": pen.width * pixel,
        "stroke_linecap": "round",
    }


def _hex(colour: Sequence[float]) -> str:
    return "#" + bytes(round(255 * part) for part in colour[:3]).hex()


def _add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    element = SubElement(parent, tag)
    _set(element, **attributes)
    if text is not None:
        # XML cannot hold control characters in any form, so each becomes the symbol that stands for it.
        element.text = _NOT_XML.sub(lambda odd: chr(0x2400 + ord(odd[0])) if odd[0] < " " else "\ufffd", text)
    return element


def _set(element: Element, **attributes: object) -> None:
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), f"{value:.4g}" if isinstance(value, float) else str(value))
