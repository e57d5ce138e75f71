"""One carve: find what has changed, run each step on just that, and splice the results into the last carve's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress
from operator import attrgetter, is_not

import numpy as np

from ..arrays.indexing import Array, among, distinct, find, run_heads
from ..arrays.splicing import without
from ..arrays.table import join
from ..geometry.boxes import centers, grown
from ..geometry.tolerances import SUSPECT
from ..level.brush import Brush
from ..level.graph import Graph, is_sky
from ..level.parts import Assembly
from ..level.tables import Brushes, Keys
from ..problems.errors import HammeriteError
from ..problems.limits import MOST_BRUSHES
from ..steps import Steps, between, finish
from .blocks import whole_blocks
from .carving import CARVE_VERSION, Carving
from .contacts import find_seams
from .facets import Extents
from .findings import Code, Findings, findings, shown, worded
from .gaps import mute_filled_gaps
from .id_matching import number_portals
from .islands import read_islands
from .neighbours import Vicinity, couples
from .operands import Operands
from .overlaps import find_overlaps
from .portals import Edit, all_portals, new_portals, reach_of
from .recarving import Recarved, carve_blocks, recarve
from .rooms import find_rooms
from .tombstones import tombstones_after
from .walls import finish_walls


def carve(brushes: Mapping[int, Brush], previous: Carving | Graph | None = None) -> Carving:
    """Carve brushes, which are known by keys that last from one carve to the next.

    Given the previous carving, only the blocks that the changed brushes reach are carved again. Given only its graph,
    everything is, but ids carry over.
    """
    return finish(carving_steps(brushes, previous))


def carving_steps(brushes: Mapping[int, Brush], previous: Carving | Graph | None = None) -> Steps[Carving]:
    if len(brushes) > MOST_BRUSHES:
        raise HammeriteError(f"The level has {len(brushes):,} brushes, and the limit is {MOST_BRUSHES:,}.")
    last = previous if isinstance(previous, Carving) and previous.version == CARVE_VERSION else no_carving()
    elder = previous if isinstance(previous, Graph) else (previous or last).graph
    known, table = last.brushes, last.graph.brushes
    reread = sorted(compress(brushes, map(is_not, brushes.values(), map(known.get, brushes))))
    gone = table.key[~among(table.key, np.fromiter(brushes, np.int64, len(brushes)))]
    if previous is last and not reread and not len(gone):
        return last
    rows = _brush_rows(reread, [brushes[key] for key in reread])
    was = find(table.key, rows.key)
    reshaped = rows.key[(was < 0) | (np.append(table.digest, 0)[was] != rows.digest)]
    table = without(table, among(table.key, join([rows.key, gone])), rows)
    if len(reshaped) or len(gone) or previous is not last:
        last = yield from _updated(last, elder, brushes, table, reshaped, gone)
    found = worded(last.findings, table, rows.key)
    graph = replace(last.graph, brushes=table, diagnostics=shown(found))
    return replace(last, graph=graph, brushes=dict(brushes), findings=found)


@cache
def no_carving() -> Carving:
    """The carving of no brushes, made by the steps themselves so that every column has its true shape."""
    table, none = _brush_rows([], []), np.empty(0, bool)
    islands, found = finish(read_islands(table.key, {}, {}))
    extents = Extents(islands.brush, islands.box)
    blocks, parts = finish(carve_blocks(Operands.of(islands, none, table), whole_blocks(extents), 1))
    level = Assembly(parts, find_seams(parts, none, parts))
    portals = find_overlaps(level.rooms, table.key, Vicinity.of(level, none, np.empty((0, 2), np.intp)))[0]
    return Carving(Graph(table, level.rooms, portals), level, blocks, extents, found, islands)


def _brush_rows(keys: Sequence[int], brushes: Sequence[Brush]) -> Brushes:
    def column(setting: str, kind: type) -> Array:
        return np.array(list(map(attrgetter(setting), brushes)), kind)

    return Brushes(
        key=np.array(keys, np.int64),
        name=column("name", object),
        solid=column("solid", bool),
        order=column("order", np.int64),
        lighting=column("lighting", np.int8),
        zone=column("zone", np.int8),
        exposure=column("exposure", float),
        excluded=column("excluded", bool),
        passage=column("passage", bool),
        reverb=column("reverb", float).reshape(-1, 3),
        matrix=column("matrix", float).reshape(-1, 4, 4),
        digest=column("digest", np.int64),
        mesh_digest=column("mesh.digest", np.int64),
        stamp=column("stamp", np.int64),
    )


def _updated(
    last: Carving, elder: Graph, brushes: Mapping[int, Brush], table: Brushes, reshaped: Keys, gone: Keys
) -> Steps[Carving]:
    """``elder`` is the graph whose ids carry over: the last carving's, or one that cannot be built on."""
    old, before, afresh = last.graph, last.level, elder is not last.graph
    materials = {name: number for number, name in enumerate(elder.materials)}
    recarved = yield from between(0, 0.7, recarve(last, brushes, table, reshaped, gone, materials))
    dropped = among(before.parts.block, last.blocks.key[recarved.stale])
    redone = distinct(last.blocks.brush[recarved.stale], recarved.blocks.brush)

    parts = without(before.parts, dropped, recarved.parts)
    fresh = np.arange(len(parts)) >= len(parts) - len(recarved.parts)
    bordering = recarved.blocks.borders.any()
    new_seams = find_seams(before.parts, ~dropped, recarved.parts) if bordering else before.seams[:0]
    seams = without(before.seams, dropped[before.seam_parts].any(axis=1), new_seams)
    replaced = among(elder.rooms.brush, redone) | afresh
    ids, next_room_id = find_rooms(Assembly(parts, seams), redone, table, elder, replaced)
    after = Assembly(parts.having(room=ids), seams)
    yield 0.75

    edit = Edit(old, before, dropped, after, fresh)
    reach = reach_of(edit)
    found_portals, warnings = old.portals[:0], last.findings[:0]
    if len(reach.pairs):
        found_portals, warnings = yield from between(0.75, 0.88, new_portals(edit, reach))
    lost = np.arange(len(elder.portals)) if afresh else reach.lost.nonzero()[0]
    found_portals, next_portal_id = number_portals(found_portals, after.rooms, table, elder, lost)
    portals = all_portals(edit, reach, found_portals)

    # A room that overlaps another can be reached through that one's walls, without a portal of its own.
    joined = join([old.portals.rooms[reach.lost], found_portals.rooms, portals.rooms[~portals.aperture]])
    wanted, sky = fresh | (reach.near & among(ids, joined)), np.array([is_sky(name) for name in materials])
    finished = yield from between(0.88, 1, finish_walls(edit, portals, wanted, sky))
    level = Assembly(without(after.parts, wanted, finished), seams)

    codes, about = last.findings.code, last.findings.brushes
    stale = among(couples(about), reach.couples) | ((codes == Code.AIR_FILLED) & among(about[:, 0], redone))
    stale |= (codes < Code.AIR_FILLED) & among(about[:, 0], join([reshaped, gone]))
    found = without(last.findings, stale, recarved.errors, warnings, _filled(recarved, level))
    changed_boxes = grown(join([before.parts.box[dropped], recarved.parts.box]), SUSPECT)
    found = mute_filled_gaps(found, level.parts, join([changed_boxes, warnings.position[:, [0, 1, 2] * 2]]))
    stones = tombstones_after(elder, table, level.rooms, portals)
    graph = Graph(table, level.rooms, portals, tuple(materials), (), old.entities, next_room_id, next_portal_id, stones)
    blocks = without(last.blocks, recarved.stale, recarved.blocks)
    return Carving(graph, level, blocks, recarved.extents, found, recarved.islands)


def _filled(recarved: Recarved, level: Assembly) -> Findings:
    """A finding for each of the air brushes just carved that has no room."""
    carved, extents = recarved.blocks.brush, recarved.extents
    empty = carved[~among(carved, level.rooms.brush)]
    rows = among(extents.brush, empty) & run_heads(extents.brush)
    return findings(Code.AIR_FILLED, extents.brush[rows], centers(extents.box[rows]))
