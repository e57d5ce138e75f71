"""What the carve finds wrong, as rows that outlast edits elsewhere, and the words for each."""

from enum import IntEnum

import numpy as np

from ..arrays.indexing import Array, among, find
from ..arrays.table import Table
from ..level.tables import Brushes
from ..problems.diagnostics import Diagnostic
from ..problems.limits import FURTHEST_COORDINATE, MOST_FACES_IN_A_BRUSH


class Code(IntEnum):
    """In lower case with hyphens, each name is the diagnostic's code. The errors come first."""

    TOO_MANY_FACES = 0
    NON_FINITE_BRUSH = 1
    TOO_FAR_OUT = 2
    OPEN_BRUSH = 3
    FLAT_BRUSH = 4
    AIR_FILLED = 6
    ROOMS_NEARLY_TOUCH = 7
    THIN_OVERLAP = 8
    ROOM_SWALLOWED = 9


_MESSAGES = {
    Code.TOO_MANY_FACES: f'"{{0}}" has more than {MOST_FACES_IN_A_BRUSH:,} faces. Simplify it, or split it up.',
    Code.NON_FINITE_BRUSH: '"{0}" has a coordinate that is infinite or not a number. Check its mesh and transform.',
    Code.TOO_FAR_OUT: f'"{{0}}" reaches more than {FURTHEST_COORDINATE / 1000:.0f} km from the origin. Move it closer.',
    Code.OPEN_BRUSH: '"{0}" is not closed: a face is missing or stray here. Select ▸ Non Manifold shows where.',
    Code.FLAT_BRUSH: '"{0}" is flat: it has no faces, or a part of it is no more than 1 mm thick.',
    Code.AIR_FILLED: '"{0}" makes no room, because solids fill all of it. Raise its order to cut through them.',
    Code.ROOMS_NEARLY_TOUCH: '"{0}" stops {2} short of "{1}", so there is no opening here.',
    Code.THIN_OVERLAP: '"{0}" overlaps "{1}" by only {2}, so they join without an opening that can be named.',
    Code.ROOM_SWALLOWED: '"{0}" lies wholly inside "{1}", so no point belongs to it.',
}


class Findings(Table):
    code: Array
    brushes: Array
    """(findings, 2) keys. A finding about one brush has it twice."""
    position: Array
    remedy: Array
    """See ``Diagnostic.remedy``. Zero for none."""
    muted: Array
    """A gap that another room fills is no problem, for as long as that room is there."""
    diagnostic: Array
    """``Diagnostic`` objects, or None until they are worded."""


def findings(code: Code | Array, brushes: Array, position: Array, remedy: Array | None = None) -> Findings:
    count = len(brushes)
    pairs = np.stack([brushes, brushes], axis=1) if brushes.ndim == 1 else brushes
    remedy = np.zeros((count, 3)) if remedy is None else remedy
    return Findings(np.full(count, code), pairs, position, remedy, np.zeros(count, bool), np.full(count, None))


def worded(found: Findings, brushes: Brushes, renamed: Array) -> Findings:
    """Give a diagnostic to each finding that has none, or that is about one of the renamed brushes."""
    diagnostics = found.diagnostic.copy()
    stale = np.flatnonzero(~diagnostics.astype(bool) | among(found.brushes, renamed).any(axis=1))
    rows = found[stale]
    names = brushes.name[find(brushes.key, rows.brushes)]
    columns = (stale, rows.code, rows.brushes, names, rows.position, rows.remedy)
    for index, *details in zip(*[column.tolist() for column in columns], strict=True):
        diagnostics[index] = _diagnostic(*details)
    return found.having(diagnostic=diagnostics)


def _diagnostic(code: int, keys: list[int], names: list[str], at: list[float], remedy: list[float]) -> Diagnostic:
    count = len(set(keys))
    distance = f"{sum(part * part for part in remedy) ** 0.5 * 1000:.3g} mm"
    return Diagnostic(
        "error" if code < Code.AIR_FILLED else "warning",
        Code(code).name.lower().replace("_", "-"),
        _MESSAGES[Code(code)].format(*names, distance),
        tuple(names[:count]),
        (at[0], at[1], at[2]),
        tuple(keys[:count]),
        (remedy[0], remedy[1], remedy[2]) if count == 2 and any(remedy) else None,
    )


def shown(found: Findings) -> tuple[Diagnostic, ...]:
    """The diagnostics, errors first, in an order that does not depend on the history of edits."""
    order = np.lexsort((*found.position.round(4).T[::-1], *found.brushes.T[::-1], found.code))
    return tuple(found.diagnostic[order[~found.muted[order]]])
