"""Keeping each name on its opening while the level is edited.

A name belongs to a pair of brushes. For each pair with a name, we remember where all of its openings were, unnamed ones
too, and where the two brushes were. After an edit the openings have stayed put, or gone with one of the brushes. The
account that explains the most openings wins, so a new or a lost opening never shifts a name to its neighbour.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays.indexing import Array, find
from ..arrays.keys import edge_keys, packed_keys
from ..geometry import polygons as poly
from ..geometry.tolerances import TOUCH
from ..problems.diagnostics import Diagnostic
from ..problems.errors import HammeriteError
from .brush import Brush
from .graph import Graph
from .ids import inherit_ids

_OVERLAP_TO_STAY = 0.01
_OVERLAP_TO_RETURN = 0.25
_SAME_WAY = 0.7
_MARKS = 12


@dataclass(frozen=True)
class Pose:
    """Where a brush was."""

    matrix: list[list[float]]
    mesh: int
    box: list[float]
    marks: list[list[float]]
    """Some of its vertices, which show how it moved when its matrix does not, as after Apply."""


@dataclass(frozen=True)
class Opening:
    """An opening as it last was. All of it is plain data, to be stored."""

    name: str
    brushes: tuple[int, int]
    """Keys, the lower first."""
    portal: int
    """Its id, or 0 while it is gone."""
    corners: list[list[float]]
    """Of the rectangle round it."""
    normal: list[float]
    """Out of the first brush."""
    poses: tuple[Pose, Pose]
    revisions: tuple[int, int]
    """Of its two rooms. While they are the same, so is the opening."""


def follow(openings: Sequence[Opening], graph: Graph, brushes: Mapping[int, Brush]) -> tuple[Opening, ...]:
    """Find the remembered openings in a new graph of these brushes."""
    if not openings:
        return ()
    rows = find(graph.portals.id, np.array([opening.portal for opening in openings]))
    revisions = np.concatenate([graph.rooms.revision[graph.portal_rooms], [[0, 0]]])[rows].tolist()
    unsettled = {old.brushes for old, now in zip(openings, revisions, strict=True) if tuple(now) != old.revisions}
    by_pair = defaultdict(list)
    for opening in openings:
        by_pair[opening.brushes].append(opening)
    present = _openings_between(graph, brushes, unsettled)
    for pair in unsettled:
        by_pair[pair] = _matched(by_pair[pair], present[pair])
    return tuple(opening for group in by_pair.values() for opening in group)


def named(
    openings: Sequence[Opening], graph: Graph, brushes: Mapping[int, Brush], names: dict[int, str]
) -> tuple[Opening, ...]:
    """Give names to the apertures with these ids. An empty name takes one away."""
    rows = find(graph.portals.id, np.array(list(names), np.int64)).tolist()
    for portal, row in zip(names, rows, strict=True):
        _check_nameable(graph, portal, row)
    cleared = set(names) | {other for row in rows for other in same_opening(graph, row)}
    taken = {opening.name for opening in openings if opening.portal and opening.portal not in cleared}
    for name in filter(None, names.values()):
        if name in taken:
            raise HammeriteError(f'Another opening is already called "{name}".')
        taken.add(name)

    pairs = {(min(keys), max(keys)) for keys in graph.rooms.brush[graph.portal_rooms[rows]].tolist()}
    fresh = _openings_between(graph, brushes, pairs - {opening.brushes for opening in openings})
    kept = [opening for opening in openings if opening.portal or opening.name not in names.values()]
    everything = [*kept, *(opening for group in fresh.values() for opening in group)]
    return needed(
        [replace(each, name=names.get(each.portal, "")) if each.portal in cleared else each for each in everything]
    )


def needed(openings: Sequence[Opening]) -> tuple[Opening, ...]:
    """Without those of pairs of brushes that have no name between them."""
    pairs = {opening.brushes for opening in openings if opening.name}
    return tuple(opening for opening in openings if opening.brushes in pairs)


def same_opening(graph: Graph, row: int) -> list[int]:
    """The ids of the portals that a designer sees as one with this."""
    opening = graph.portal_openings[row]
    return graph.portals.id[graph.openings.portals.row(opening) if opening >= 0 else [row]].tolist()


def with_names(graph: Graph, openings: Sequence[Opening]) -> Graph:
    """The graph with names on its portals, and a warning for each name whose opening is gone."""
    if not openings:
        return graph
    found = [opening for opening in openings if opening.portal]
    names = graph.portals.name.copy()
    names[find(graph.portals.id, np.array([each.portal for each in found], np.int64))] = [each.name for each in found]
    waiting = sorted((opening for opening in openings if not opening.portal), key=lambda opening: opening.name)
    warnings = tuple(_waiting_warning(graph, opening) for opening in waiting)
    return replace(graph, portals=graph.portals.having(name=names), diagnostics=graph.diagnostics + warnings)


def _check_nameable(graph: Graph, portal: int, row: int) -> None:
    if row < 0:
        raise HammeriteError(f"No portal has the id {portal}.")
    if not graph.portals.aperture[row]:
        first, second = graph.room_brushes.name[graph.portal_rooms[row]]
        raise HammeriteError(
            f'"{first}" and "{second}" overlap, so there is no opening to name. Trim one to abut the other.'
        )


def _waiting_warning(graph: Graph, opening: Opening) -> Diagnostic:
    rows = find(graph.brushes.key, np.unique(opening.brushes))
    rows = rows[rows >= 0]
    objects = tuple(graph.brushes.name[rows])
    where = " and ".join(f'"{name}"' for name in objects) or "deleted brushes"
    message = f'The opening "{opening.name}" of {where} is gone. Its name waits for it to come back.'
    x, y, z = np.mean(opening.corners, axis=0).tolist()
    keys = tuple(graph.brushes.key[rows].tolist())
    return Diagnostic("warning", "name-without-opening", message, objects, (x, y, z), keys, subject=opening.name)


def _openings_between(
    graph: Graph, brushes: Mapping[int, Brush], pairs: set[tuple[int, int]]
) -> dict[tuple[int, int], list[Opening]]:
    """The apertures between each pair of brushes, unnamed."""
    found: dict[tuple[int, int], list[Opening]] = {pair: [] for pair in pairs}
    if not pairs:
        return found
    ends = graph.rooms.brush[graph.portal_rooms]
    rows = np.flatnonzero(graph.portals.aperture & np.isin(edge_keys(*ends.T), packed_keys(*zip(*pairs, strict=True))))
    rows = rows[graph.portals.id[rows].argsort()]
    portals, ends = graph.portals[rows], ends[rows]
    normals = portals.normal * np.where(ends[:, :1] > ends[:, 1:], -1, 1)
    points = poly.points_by_row(portals.links.values.polygon, portals.links)
    offsets = points.values - portals.center[points.owners]
    spans = []
    for axis in poly.tangents(normals):
        along = poly.dot(offsets, axis[points.owners])
        spans.append([axis * reach(along, points)[:, None] for reach in (poly.lowest, poly.highest)])
    corners = np.stack([portals.center + across + up for across in spans[0] for up in spans[1]], axis=1)
    poses = _poses(graph, brushes, np.unique(ends))
    columns = np.sort(ends, axis=1), portals.id, corners, normals, graph.rooms.revision[graph.portal_rooms[rows]]
    for (low, high), portal, rectangle, normal, (first, second) in zip(
        *[each.tolist() for each in columns], strict=True
    ):
        pose_pair = poses[low], poses[high]
        found[low, high].append(Opening("", (low, high), portal, rectangle, normal, pose_pair, (first, second)))
    return found


def _poses(graph: Graph, brushes: Mapping[int, Brush], keys: Array) -> dict[int, Pose]:
    place = find(keys, graph.rooms.brush)
    low, high = np.full((len(keys), 3), np.inf), np.full((len(keys), 3), -np.inf)
    np.minimum.at(low, place[place >= 0], graph.rooms.box[place >= 0, :3])
    np.maximum.at(high, place[place >= 0], graph.rooms.box[place >= 0, 3:])
    return {key: _pose(brushes[key], box) for key, box in zip(keys.tolist(), np.hstack([low, high]), strict=True)}


def _pose(brush: Brush, box: Array) -> Pose:
    used = np.unique(brush.mesh.corners)
    sample = brush.mesh.vertices[used[np.linspace(0, len(used) - 1, _MARKS).astype(int)]]
    marks = sample @ brush.matrix[:3, :3].T + brush.matrix[:3, 3]
    return Pose(brush.matrix.tolist(), brush.mesh.digest, box.tolist(), marks.round(5).tolist())


def _matched(before: list[Opening], now: list[Opening]) -> list[Opening]:
    """The present openings of one pair with their names, then the names that wait."""
    live = [opening for opening in before if opening.portal]
    sources = [*live, *(opening for opening in before if not opening.portal)]
    scores = np.zeros((len(sources), len(now)))
    if now and live:
        accounts = [_likeness(live, now, motion) for motion in _motions_of(live[0], now[0], stretch=True)]
        best = max(accounts, key=lambda likeness: round(likeness.max(axis=1).sum(), 3))
        # Openings that never went away are served before names that wait.
        scores[: len(live)] = np.where(best > _OVERLAP_TO_STAY, 1 + best, 0)
        edited = any(was.mesh != pose.mesh for was, pose in zip(live[0].poses, now[0].poses, strict=True))
        if edited and len(sources) == len(now) == 1 and not _could_remain(live[0], now[0].poses):
            scores[0, 0] = 1
    for index in range(len(live), len(sources) if now else 0):
        motions = _motions_of(sources[index], now[0], stretch=False)
        likeness = np.max([_likeness([sources[index]], now, motion)[0] for motion in motions], axis=0)
        scores[index] = np.where(likeness > _OVERLAP_TO_RETURN, likeness, 0)
    source, heir = np.nonzero(scores)
    numbers = inherit_ids(len(now), heir, source + 1, scores[source, heir], len(sources) + 1)[0].tolist()
    names = {number: opening.name for number, opening in enumerate(sources, 1)}
    present = [replace(opening, name=names.pop(number, "")) for opening, number in zip(now, numbers, strict=True)]
    return present + [replace(sources[number - 1], portal=0) for number, name in names.items() if name]


def _could_remain(opening: Opening, poses: tuple[Pose, Pose]) -> bool:
    """Whether both brushes still reach to where it was. If it is not there, it was closed, not carried off."""
    boxes, middle = np.array([pose.box for pose in poses]), np.mean(opening.corners, axis=0)
    return bool(((boxes[:, :3] - TOUCH <= middle) & (middle <= boxes[:, 3:] + TOUCH)).all())


def _motions_of(before: Opening, now: Opening, stretch: bool) -> Iterator[Array]:
    """The ways in which the openings may have moved, the least eventful first."""
    pairs = list(zip(before.poses, now.poses, strict=True))
    if any(was.mesh != pose.mesh or was.matrix == pose.matrix for was, pose in pairs):
        yield np.eye(4)
    for was, pose in pairs:
        if was.matrix != pose.matrix:
            yield np.array(pose.matrix) @ np.linalg.pinv(was.matrix)
        if was.mesh != pose.mesh and stretch:
            yield from _motion_of_marks(was, pose)
            old, new = np.reshape(was.box, (2, 3)), np.reshape(pose.box, (2, 3))
            scale = (new[1] - new[0]) / (old[1] - old[0])
            motion = np.diag([*scale, 1.0])
            motion[:3, 3] = new[0] - old[0] * scale
            yield motion


def _motion_of_marks(was: Pose, now: Pose) -> Iterator[Array]:
    """The one matrix that takes the old marks to the new, if there is one."""
    old, new = (np.column_stack([pose.marks, np.ones(_MARKS)]) for pose in (was, now))
    motion, _, rank, _ = np.linalg.lstsq(old, new, rcond=None)
    if rank == len(motion) and np.abs(old @ motion - new).max() < TOUCH:
        yield motion.T


def _likeness(before: list[Opening], now: list[Opening], motion: Array) -> Array:
    """(before, now): from 1 where an old opening, so moved, is just where a present one is, to 0 where it misses."""
    old = np.array([opening.corners for opening in before]) @ motion[:3, :3].T + motion[:3, 3]
    old_normals = poly.unit(np.array([opening.normal for opening in before]) @ np.linalg.pinv(motion[:3, :3]))
    new, normals = np.array([opening.corners for opening in now]), np.array([opening.normal for opening in now])
    likeness = (old_normals @ normals.T > _SAME_WAY).astype(float)
    for axis in poly.tangents(normals):
        was, present = np.einsum("bcx,nx->bnc", old, axis), np.einsum("ncx,nx->nc", new, axis)
        lows, highs = (was.min(axis=2), present.min(axis=1)), (was.max(axis=2), present.max(axis=1))
        likeness *= (np.minimum(*highs) - np.maximum(*lows)).clip(0) / (np.maximum(*highs) - np.minimum(*lows))
    depth = np.abs(old.mean(axis=1) @ normals.T - poly.dot(new.mean(axis=1), normals))
    return likeness * (1 + 1 / (1 + depth)) / 2
