"""The portals after an edit. Those between brushes that it has come near are found again, and the rest are kept."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, among, distinct, find, flags
from ..arrays.splicing import without
from ..arrays.table import Ragged, join
from ..level.graph import Graph, priorities
from ..level.parts import Assembly
from ..level.tables import Portals
from ..steps import Steps
from .apertures import find_apertures
from .facing import facing_patches
from .findings import Findings
from .gaps import find_gaps
from .neighbours import Vicinity, couples, near_pairs
from .overlaps import find_overlaps


@dataclass(frozen=True, eq=False)
class Edit:
    """What an edit has done to a level's parts. Those that it kept come first, in their old order."""

    old_graph: Graph
    before: Assembly
    dropped: Mask
    after: Assembly
    fresh: Mask

    @cached_property
    def priority(self) -> Array:
        """Of the rooms after."""
        return priorities(self.after.rooms)


@dataclass(frozen=True, eq=False)
class Reach:
    """How far the edit's effects go."""

    couples: Array
    """The pairs of brushes whose portals and warnings are out of date."""
    lost: Mask
    """Those portals."""
    pairs: RowNumbers
    """The parts of such brushes that are near each other, the one in the room with the lower id first."""
    near: Mask
    """The parts whose walls may change."""


def reach_of(edit: Edit) -> Reach:
    old, parts, graph = edit.before.parts, edit.after.parts, edit.old_graph
    kept = (~edit.dropped).nonzero()[0]
    renamed = (old.room[kept] != parts.room[: len(kept)]).nonzero()[0]
    was = near_pairs(old, edit.dropped | flags(kept[renamed], len(old)), np.ones(len(old), bool))
    pairs = near_pairs(parts, edit.fresh | flags(renamed, len(parts)), np.ones(len(parts), bool))
    brushes = join([old.brush[was], parts.brush[pairs], _overtaken(edit)])
    stale = distinct(couples(brushes))
    if len(kept) and len(stale):
        eligible = among(parts.brush, brushes)
        pairs = near_pairs(parts, eligible, eligible)
        pairs = pairs[among(couples(parts.brush[pairs]), stale)]
    near = flags(pairs, len(parts))
    near[: len(kept)] |= flags(was, len(old))[kept]
    pairs = pairs[parts.room[pairs[:, 0]] < parts.room[pairs[:, 1]]]

    touched = among(graph.portals.rooms[:, 0], graph.rooms.id[among(graph.rooms.brush, brushes)]).nonzero()[0]
    ends = graph.rooms.brush[graph.room_rows(graph.portals.rooms[touched])]
    lost = flags(touched[among(couples(ends), stale)], len(graph.portals))
    return Reach(stale, lost, pairs[np.lexsort(parts.key[pairs].T)], near)


def _overtaken(edit: Edit) -> Array:
    """The brushes of rooms that overlap, of which the smaller has become the bigger."""
    graph, rooms = edit.old_graph, edit.after.rooms
    # A room of one part, before and after, was carved again whole.
    resized = [level.rooms.id[level.members.counts > 1] for level in (edit.before, edit.after)]
    ids = graph.portals.rooms[~graph.portals.aperture]
    ids = ids[among(ids, join(resized)).any(axis=1)]
    if not len(ids):
        return ids
    ids = ids[among(ids, rooms.id).all(axis=1)]
    now = find(rooms.id, ids)
    differs = np.diff(graph.priority[graph.room_rows(ids)]) * np.diff(edit.priority[now]) < 0
    return rooms.brush[now[differs[:, 0]]]


def new_portals(edit: Edit, reach: Reach) -> Steps[tuple[Portals, Findings]]:
    """They have no ids yet."""
    rooms, near = edit.after.rooms, Vicinity.of(edit.after, edit.fresh, reach.pairs)
    patches = facing_patches(near)
    yield 0.5
    overlaps, warnings = find_overlaps(rooms, edit.priority, near)
    yield 0.8
    portals = join([find_apertures(rooms, patches, overlaps), overlaps])
    return portals, join([warnings, find_gaps(rooms, patches, portals)])


def all_portals(edit: Edit, reach: Reach, new: Portals) -> Portals:
    """The kept ones and the new. Where a room has gained or lost cells, its others have new numbers."""
    before, old, kept = edit.before, edit.old_graph.portals, (~edit.dropped).nonzero()[0]
    shifts = np.zeros(len(edit.dropped), np.intp)
    shifts[kept] = edit.after.first_cells[: len(kept)] - before.first_cells[kept]
    shifted = among(old.rooms, before.parts.room[shifts != 0]).any(axis=1) & ~reach.lost
    if not shifted.any():
        return without(old, reach.lost, new)
    moved = old[shifted]
    rooms, columns = edit.old_graph.room_rows(moved.rooms), {}
    for name, pieces in (("links", moved.links), ("overlaps", moved.overlaps)):
        cells = pieces.values.cells
        cells = cells + shifts[before.parts_at(rooms[pieces.owners], cells)]
        columns[name] = Ragged(pieces.values.having(cells=cells), pieces.counts)
    return without(old, reach.lost | shifted, moved.having(**columns), new)
