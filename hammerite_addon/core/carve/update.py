"""One carve: find what has changed, run each step on just that, and splice the results into the last carve's."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ..arrays.indexing import Array, find, flags, run_heads
from ..arrays.splicing import without
from ..arrays.table import Ragged, join
from ..geometry.boxes import grown, meeting_pairs
from ..geometry.tolerances import SUSPECT
from ..level.brush import Brush
from ..level.graph import Graph, is_sky
from ..level.tables import Brushes, Portals, Rooms, Walls
from ..problems.errors import HammeriteError
from ..problems.limits import MOST_BRUSHES
from ..steps import Steps, between, finish
from .apertures import find_apertures
from .facets import Islands
from .facing import facing_patches
from .findings import Code, Findings, findings, shown, worded
from .gaps import find_gaps, mute_filled_gaps
from .hollow import Job, hollow_out
from .id_matching import number_portals, number_rooms
from .islands import read_islands
from .overlaps import find_overlaps
from .rooms import gather_rooms
from .tombstones import tombstones_after
from .walls import OVERLAPS_OF_INFLUENCE, finish_walls


@dataclass(frozen=True, eq=False)
class Carving:
    """A graph, and what the next carve needs so as not to start afresh. It never changes."""

    graph: Graph
    brushes: Mapping[int, Brush]
    islands: Islands
    boundaries: Ragged[Walls]
    """Each room's walls before its neighbours had any say, row for row with the graph's rooms."""
    findings: Findings


def carve(brushes: Mapping[int, Brush], previous: Carving | Graph | None = None) -> Carving:
    """Carve brushes, which are known by keys that last from one carve to the next.

    Given the previous carving, only brushes that differ and their neighbours are carved again. Given only its graph,
    everything is, but ids carry over.
    """
    return finish(carving_steps(brushes, previous))


def carving_steps(brushes: Mapping[int, Brush], previous: Carving | Graph | None = None) -> Steps[Carving]:
    if len(brushes) > MOST_BRUSHES:
        raise HammeriteError(f"The level has {len(brushes):,} brushes, and the limit is {MOST_BRUSHES:,}.")
    last = previous if isinstance(previous, Carving) else _nothing()
    elder = previous if isinstance(previous, Graph) else last.graph
    known = last.brushes
    reread = sorted(key for key, brush in brushes.items() if known.get(key) is not brush)
    gone = sorted(known.keys() - brushes.keys())
    if previous is last and not reread and not gone:
        return last
    table = last.graph.brushes
    reread_rows = _brush_rows(reread, [brushes[key] for key in reread])
    table = without(table, np.isin(table.key, reread + gone), reread_rows)
    reshaped = [key for key in reread if key not in known or known[key].digest != brushes[key].digest]
    if reshaped or gone or previous is not last:
        last = yield from _recarve(last, elder, table, {key: brushes[key] for key in reshaped}, gone)
        table = last.graph.brushes
    found = worded(last.findings, table, reread_rows.key)
    graph = replace(last.graph, brushes=table, diagnostics=shown(found))
    return replace(last, graph=graph, brushes=dict(brushes), findings=found)


@cache
def _nothing() -> Carving:
    """The carving of no brushes, made by the steps themselves so that every column has its true shape."""
    keys = np.empty(0, np.int64)
    table = _brush_rows([], [])
    islands, found = read_islands(keys, [], {})
    rooms = finish(_rooms_of(keys, islands, table))
    portals = find_overlaps(rooms, np.empty(0, bool))[0]
    return Carving(Graph(table, rooms, portals), {}, islands, rooms.walls, found)


def _brush_rows(keys: Sequence[int], brushes: Sequence[Brush]) -> Brushes:
    def column(setting: str, kind: type) -> Array:
        return np.array([getattr(brush, setting) for brush in brushes], kind)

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
        mesh_digest=np.array([brush.mesh.digest for brush in brushes], np.int64),
        stamp=column("stamp", np.int64),
    )


def _recarve(
    last: Carving, elder: Graph, table: Brushes, reshaped: dict[int, Brush], gone: list[int]
) -> Steps[Carving]:
    """``elder`` is the graph whose ids carry over: the last carving's, or a stored one."""
    old = last.graph
    materials = {name: number for number, name in enumerate(elder.materials)}
    keys = np.array(list(reshaped), np.int64)
    changed = np.concatenate([keys, np.array(gone, np.int64)])
    new_islands, errors = read_islands(keys, list(reshaped.values()), materials)
    outdated = np.isin(last.islands.brush, changed)
    islands = without(last.islands, outdated, new_islands)
    yield 0.15

    air = _air_to_recarve(islands, table, keys, last.islands[outdated], old.brushes)
    redone = np.union1d(air, changed)
    rooms = yield from between(0.15, 0.55, _rooms_of(air, islands, table))
    elder_rooms = np.isin(elder.rooms.brush, redone) | (elder is not old)
    rooms, next_room_id = number_rooms(rooms, table, elder, np.flatnonzero(elder_rooms))
    yield 0.7

    dropped = np.isin(old.rooms.brush, redone)
    bare = old.rooms.having(walls=last.boundaries)
    stirred = grown(join([old.rooms.box[dropped], rooms.box]), SUSPECT)
    near = flags(meeting_pairs(stirred, old.rooms.box)[1], len(dropped)) & ~dropped
    local = join([bare[near], rooms]) if near.any() else rooms
    new_portals, warnings = _portals_of(local, np.arange(len(local)) >= near.sum())
    elder_portals = np.isin(elder.portals.rooms, elder.rooms.id[elder_rooms]).any(axis=1)
    new_portals, next_portal_id = number_portals(new_portals, local, table, elder, np.flatnonzero(elder_portals))
    lost = elder_portals if elder is old else np.zeros(0, bool)
    portals = without(old.portals, lost, new_portals)
    yield 0.85

    # A room that overlaps another can be reached through that one's walls, without a portal of its own.
    joined = np.concatenate([old.portals.rooms[lost], new_portals.rooms, portals.rooms[~portals.aperture]])
    neighbours = near & np.isin(old.rooms.id, joined)
    finished = _finish(bare, dropped, neighbours, rooms, portals, list(materials))
    all_rooms = without(old.rooms, dropped | neighbours, finished)
    boundaries = without(last.boundaries, dropped | neighbours, last.boundaries[neighbours], rooms.walls)

    filled = np.flatnonzero(np.isin(islands.brush, np.setdiff1d(air, rooms.brush)) & run_heads(islands.brush))
    empty = findings(Code.AIR_FILLED, islands.brush[filled], islands.box[filled].reshape(-1, 2, 3).mean(axis=1))
    found = without(last.findings, np.isin(last.findings.brushes, redone).any(axis=1), errors, warnings, empty)
    found = mute_filled_gaps(found, all_rooms, stirred)
    stones = tombstones_after(elder, table, all_rooms, portals)
    graph = Graph(table, all_rooms, portals, tuple(materials), (), old.entities, next_room_id, next_portal_id, stones)
    return Carving(graph, last.brushes, islands, boundaries, found)


def _air_to_recarve(islands: Islands, table: Brushes, reshaped: Array, outdated: Islands, before: Brushes) -> Array:
    """The keys of air brushes that were reshaped, or that a changed solid meets or met."""
    solid, is_new = np.isin(islands.brush, table.key[table.solid]), np.isin(islands.brush, reshaped)
    boxes = join([islands.box[solid & is_new], outdated.box[np.isin(outdated.brush, before.key[before.solid])]])
    others = np.flatnonzero(~solid & ~is_new)
    met = others[meeting_pairs(boxes, islands.box[others])[1]]
    return np.union1d(islands.brush[met], islands.brush[~solid & is_new])


def _rooms_of(air: Array, islands: Islands, table: Brushes) -> Steps[Rooms]:
    own = np.flatnonzero(np.isin(islands.brush, air))
    own = own[islands.brush[own].argsort(kind="stable")]
    solids = np.flatnonzero(np.isin(islands.brush, table.key[table.solid]))
    solids = solids[np.unique(meeting_pairs(islands.box[own], islands.box[solids])[1])]
    # In an order of their own, so that neither names nor the history of edits can change how cells are cut.
    solids = solids[np.lexsort((islands.brush[solids], table.digest[find(table.key, islands.brush[solids])]))]
    chosen = islands[join([own, solids])]
    counts = np.bincount(air.searchsorted(islands.brush[own]), minlength=len(air))
    job = Job(chosen, counts, table.order[find(table.key, chosen.brush)])
    return gather_rooms(job, (yield from hollow_out(job)), air)


def _portals_of(rooms: Rooms, fresh: Array) -> tuple[Portals, Findings]:
    patches = facing_patches(rooms, fresh)
    overlaps, warnings = find_overlaps(rooms, fresh)
    portals = join([find_apertures(rooms, patches), overlaps])
    return portals, join([warnings, find_gaps(rooms, patches, portals)])


def _finish(
    bare: Rooms, dropped: Array, neighbours: Array, rooms: Rooms, portals: Portals, materials: list[str]
) -> Rooms:
    """The neighbours among the old rooms, then the new rooms, with their final walls."""
    ids = join([bare.id[neighbours], rooms.id])
    overlapping = portals.rooms[~portals.aperture]
    for _ in range(OVERLAPS_OF_INFLUENCE):
        ids = np.union1d(ids, overlapping[np.isin(overlapping, ids).any(axis=1)])
    around = np.isin(bare.id, ids) & ~dropped
    local = join([bare[around], rooms]) if around.any() else rooms
    wanted = join([neighbours[around], np.ones(len(rooms), bool)])
    sky_materials = np.array([is_sky(name) for name in materials])
    finished = finish_walls(local, portals[np.isin(portals.rooms, ids).any(axis=1)], wanted, sky_materials)
    return finished.having(revision=np.full(len(finished), secrets.randbits(62)))
