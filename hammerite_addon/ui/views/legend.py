"""The card in the corner of a viewport that explains the overlay, and says when it is out of date."""

from dataclasses import dataclass

import gpu
import numpy as np
from bpy.types import Context

from ...core.arrays.table import Ragged
from ...core.geometry.polygons import Polygons
from ...core.level.graph import Graph
from ...core.level.tables import WallState
from ...core.plan.palette import DOOR, OVERLAYS, PENS, WARNING, pens_of
from ...core.plan.slicing import Cut
from ...scene.storage.builds import looks_out_of_date
from .baking import progress, refusal
from .batches import Batch, draw_all, faces, lines, rings
from .card import CARD_PADDING, CARD_ROW, CARD_WIDTH, card_corner
from .labels import font, write
from .memo import remembered
from .shown import plan_view
from .sidebar import measure

_BACKGROUND = (0.09, 0.09, 0.1, 1.0)
_TEXT, _NOTICE = (0.88, 0.88, 0.88, 1.0), (1.0, 0.72, 0.25, 1.0)
_HANDLE = (0.28, 0.45, 0.7, 1.0)
_ANY_ROOM = (0.62, 0.68, 0.74, 1.0)
"""Dark lines need a fill to show on."""
_INDENT = 26
_LEAST_HEIGHT = 380
"""A view lower than this, such as one of four, has no room for the entries."""


@dataclass(frozen=True)
class _Card:
    batches: list[Batch]
    texts: list[tuple[float, float, str]]
    top_row: float


def draw_legend(context: Context, graph: Graph, cut: Cut | None) -> None:
    settings, scale = context.scene.hammerite.view, context.preferences.system.ui_scale
    notice = _notice(context)
    explained = settings.show_legend and settings.overlay != "NONE" and bool(cut or settings.show_tint)
    if not explained and not notice:
        return
    roomy = context.region.height / scale >= _LEAST_HEIGHT
    overlay, sliced = settings.overlay if explained else None, explained and cut is not None
    card = _card(overlay, _unused(graph, sliced, plan_view(context) == "TOP"), sliced, roomy, bool(notice), scale)
    with gpu.matrix.push_pop():
        gpu.matrix.translate(card_corner(context))
        gpu.state.blend_set("ALPHA")
        draw_all(card.batches)
        gpu.state.blend_set("NONE")
        with font(context, colour=_TEXT, outlined=False):
            for text in card.texts:
                write(*text)
            if explained and cut:
                depth = measure(context.scene, cut.depth)
                write(*_text_place(0, _INDENT, scale), f"Slice at {'XYZ'[cut.axis]} = {depth}")
        if notice:
            with font(context, colour=_NOTICE, outlined=False):
                write(*_text_place(card.top_row, 0, scale), notice)


def _notice(context: Context) -> str:
    if looks_out_of_date(context.scene):
        return "⚠ Graph is out of date"
    if context.scene.hammerite.view.overlay != "WEATHER":
        return ""
    if baking := progress():
        return baking.text
    return "⚠ Too large to bake" if refusal() else ""


@remembered(4)
def _unused(graph: Graph, sliced: bool, from_above: bool) -> frozenset[str]:
    """The entries that would explain something which this view of the level cannot show."""
    used = {
        "Passage": graph.room_brushes.passage.any(),
        "Problem": bool(graph.diagnostics),
        DOOR.label: bool(graph.entities.doors),
        PENS["openings"].label: graph.portals.aperture.any(),
        PENS["sky"].label: graph.rooms.open_to_sky.any(),
        PENS["walls"].label: sliced,
        PENS["steps"].label: from_above,
        PENS["hatches"].label: from_above and (graph.portals.aperture & (graph.portals.normal[:, 2] != 0)).any(),
        PENS["removed"].label: sliced and (graph.rooms.walls.values.state == WallState.INSIDE).any(),
    }
    return frozenset(label for label, shows in used.items() if not shows)


@remembered(8)
def _card(overlay: str | None, unused: frozenset[str], sliced: bool, roomy: bool, notice: bool, scale: float) -> _Card:
    """Rows are counted from the bottom, where the slice's depth goes."""
    batches, texts, row = _handle(scale) if sliced else [], [], 1.25 * sliced

    def add(label: str, *symbol: Batch) -> None:
        nonlocal row
        if label in unused:
            return
        batches.extend(symbol)
        texts.append((*_text_place(row, _INDENT if symbol else 0, scale), label))
        row += 1

    def box(width: float, height: float, radius: float) -> Polygons:
        return _rounded(CARD_PADDING + 9, _middle(row), width, height, radius, scale)

    if overlay and roomy:
        add("Problem", rings(box(12, 12, 6), (*WARNING, 1), 1.5))
        for pen in (*pens_of(overlay).values(), DOOR):
            ends = np.array([(CARD_PADDING, _middle(row), 0), (CARD_PADDING + 18, _middle(row), 0)]) * scale
            behind = [faces(box(18, 12, 3), _ANY_ROOM)] if max(pen.colour[:3]) < 0.5 else []
            add(pen.label, *behind, lines(ends, pen.colour, pen.width))
        for label, colour in reversed(OVERLAYS[overlay].legend):
            add(label, faces(box(18, 12, 3), (*colour, 1)))
    if overlay:
        add(OVERLAYS[overlay].label)
    height = 2 * CARD_PADDING + CARD_ROW * (row + notice)
    background = faces(_rounded(CARD_WIDTH / 2, height / 2, CARD_WIDTH, height, 6, scale), _BACKGROUND)
    return _Card([background, *batches], texts, row)


def _handle(scale: float) -> list[Batch]:
    """A round button with arrows up and down."""
    x, y = CARD_PADDING + 9, _middle(0)
    arrow = np.array([(-4, 1.5, 0), (4, 1.5, 0), (0, 6.5, 0)])
    arrows = Ragged((np.concatenate([arrow, -arrow]) + np.array([x, y, 0])) * scale, np.array([3, 3]))
    return [faces(_rounded(x, y, 20, 20, 10, scale), _HANDLE), faces(arrows, (1, 1, 1, 1))]


def _middle(row: float) -> float:
    return CARD_PADDING + CARD_ROW * (row + 0.5)


def _text_place(row: float, indent: float, scale: float) -> tuple[float, float]:
    return (CARD_PADDING + indent) * scale, (_middle(row) - 4) * scale


def _rounded(x: float, y: float, width: float, height: float, radius: float, scale: float) -> Polygons:
    """A rectangle with round corners, about its centre."""
    angles = (np.arange(4)[:, None] + np.linspace(0, 1, 5)) * np.pi / 2
    corners = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])[:, None] * (width / 2 - radius, height / 2 - radius)
    ring = (x, y) + corners + radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return Ragged(np.pad(ring.reshape(-1, 2) * scale, ((0, 0), (0, 1))), np.array([angles.size]))
