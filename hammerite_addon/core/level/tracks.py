"""Keeping each name on its opening while the level is edited.

A name belongs to a pair of brushes, or to one passage. For each with a name, we remember where all of its openings
were, unnamed ones too, and where the brushes were. After an edit the openings have stayed put, or gone with a brush.
The account that explains the most openings wins, so a new or a lost opening never shifts a name to its neighbour.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays.indexing import Array, find, group_rows
from ..arrays.keys import packed_keys
from ..geometry import polygons as poly
from ..geometry.tolerances import NO_AREA, SUSPECT, TOUCH
from .brush import Brush
from .frames import frames
from .graph import Graph
from .ids import inherit_ids

Pair = tuple[int, int]
"""The keys of two brushes, the lower first, or a passage's key twice."""
OVERLAP_TO_RETURN = 0.25
PART_OF = 0.9
"""An opening with this much of itself where a named one was is a part of that, as beside a new post."""
_OVERLAP_TO_STAY = 0.01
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
class Track:
    """An opening as it last was. All of it is plain data, to be stored."""

    token: str
    """Stands for its name, whatever that is changed to. Both are empty if it has none."""
    name: str
    brushes: Pair
    portals: tuple[int, ...]
    """Ids: the one that carries the name, then one for each part that a post has divided off. None while it is gone."""
    corners: list[list[float]]
    """Of the rectangle round it: bottom left, top left, bottom right, top right."""
    normal: list[float]
    """Out of the first brush."""
    poses: tuple[Pose, ...]
    """One for each of its brushes."""
    revisions: tuple[int, int]
    """Of the two rooms of its first portal. While they are the same, so is the opening."""
    chosen: int = 0
    """The portal that the name was given to. It carries the name whenever it is in the opening."""

    @cached_property
    def as_json(self) -> bytes:
        """Kept, since an edit changes few of a level's tracks."""
        return json.dumps({**vars(self), "poses": [vars(pose) for pose in self.poses]}).encode()


class Survey:
    """Looks up the openings of a graph that has no names yet."""

    def __init__(self, graph: Graph, brushes: Mapping[int, Brush]) -> None:
        self.graph, self._brushes = graph, brushes
        self._found: dict[Pair, list[Track]] = {}

    @cached_property
    def rows(self) -> dict[int, int]:
        """Of the portals, by id."""
        return dict(zip(self.graph.portals.id.tolist(), range(len(self.graph.portals)), strict=True))

    @cached_property
    def keys(self) -> Array:
        """(portals, 2): the brushes of each one's rooms."""
        return self.graph.rooms.brush[self.graph.portal_rooms]

    @cached_property
    def nameable(self) -> Array:
        """Rows: the apertures and then the overlaps of passages, each in the order of their ids."""
        portals = self.graph.portals
        rows = np.flatnonzero(self.graph.nameable)
        return rows[np.lexsort((portals.id[rows], ~portals.aperture[rows]))]

    def opening(self, portal: int) -> int:
        return int(self.graph.portal_openings[self.rows[portal]])

    def pair(self, portal: int) -> Pair:
        """Those that a name on this portal belongs to."""
        row = self.rows[portal]
        keys = self.keys[row]
        passages = keys[self.graph.passages[self.graph.portal_rooms[row]]]
        return (int(passages.min()),) * 2 if len(passages) else (int(keys.min()), int(keys.max()))

    def revisions(self, portal: int) -> tuple[int, int]:
        first, second = self.graph.rooms.revision[self.graph.portal_rooms[self.rows[portal]]].tolist()
        return first, second

    def between(self, pairs: Iterable[Pair]) -> dict[Pair, list[Track]]:
        """The openings of each pair, unnamed. A key twice has all that its brush leads to."""
        pairs = set(pairs)
        if new := pairs - self._found.keys():
            self._found |= {pair: [] for pair in new}
            for track in self._tracks(new):
                self._found[track.brushes].append(track)
        return {pair: self._found[pair] for pair in pairs}

    def _tracks(self, pairs: set[Pair]) -> Iterator[Track]:
        graph, keys = self.graph, np.sort(self.keys[self.nameable], axis=1)
        # Each portal is of three pairs: its two brushes, and each of those twice.
        rows, keys = self.nameable.repeat(3), keys[:, [0, 1, 0, 0, 1, 1]].reshape(-1, 2)
        wanted = np.isin(packed_keys(*keys.T), packed_keys(*np.array(list(pairs)).T))
        rows, keys = rows[wanted], keys[wanted]
        first = group_rows(*keys.T, graph.portal_openings[rows])[1]
        rows, keys = rows[first], keys[first]
        corners, normals = rectangles(graph, graph.portal_openings[rows])
        outward = poly.dot(normals, graph.portals.normal[rows]) * np.where(self.keys[rows, 0] == keys[:, 0], 1, -1)
        normals *= np.where(outward < 0, -1, 1)[:, None]
        poses = self._poses(np.unique(keys))
        columns = keys, graph.portals.id[rows], corners, normals
        for (low, high), portal, rectangle, normal in zip(*[each.tolist() for each in columns], strict=True):
            both = poses[low], poses[high]
            yield Track("", "", (low, high), (portal,), rectangle, normal, both, self.revisions(portal))

    def _poses(self, keys: Array) -> dict[int, Pose]:
        rooms = self.graph.rooms
        place = find(keys, rooms.brush)
        low, high = np.full((len(keys), 3), np.inf), np.full((len(keys), 3), -np.inf)
        np.minimum.at(low, place[place >= 0], rooms.box[place >= 0, :3])
        np.maximum.at(high, place[place >= 0], rooms.box[place >= 0, 3:])
        boxes = zip(keys.tolist(), np.hstack([low, high]), strict=True)
        return {key: _pose(self._brushes[key], box) for key, box in boxes}


def _pose(brush: Brush, box: Array) -> Pose:
    used = np.unique(brush.mesh.corners)
    sample = brush.mesh.vertices[used[np.linspace(0, len(used) - 1, _MARKS).astype(np.intp)]]
    return Pose(brush.matrix.tolist(), brush.mesh.digest, box.tolist(), moved(sample, brush.matrix).round(5).tolist())


def moved(points: Array, matrix: Array) -> Array:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def rectangles(graph: Graph, openings: Array) -> tuple[Array, Array]:
    """The corners of the openings in these rows, in a track's order, and their normals."""
    rows, number = np.unique(openings, return_inverse=True)
    frame = frames(graph, rows)[number]
    halves = frame.axes[:, :2] * frame.size[:, :2, None] / 2
    return frame.center[:, None] + np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) @ halves, frame.axes[:, 2]


def follow(tracks: Sequence[Track], survey: Survey) -> tuple[Track, ...]:
    """Find the remembered openings in a new graph."""
    if not tracks:
        return ()
    rows = find(survey.graph.portals.id, np.array([(*track.portals, 0)[0] for track in tracks], np.int64))
    revisions = np.concatenate([survey.graph.rooms.revision[survey.graph.portal_rooms], [[0, 0]]])[rows].tolist()
    unsettled = {old.brushes for old, now in zip(tracks, revisions, strict=True) if tuple(now) != old.revisions}
    by_pair = _by_pair(track for track in tracks if track.brushes in unsettled)
    present = survey.between(unsettled)
    named = [track for pair, before in by_pair.items() for track in _matched(before, present[pair], survey)]
    return placed([track for track in tracks if track.brushes not in unsettled], named, survey)


def placed(tracks: Sequence[Track], named: Sequence[Track], survey: Survey) -> tuple[Track, ...]:
    """Add named tracks to others that are up to date. Of one with portals, the shape and the poses are worked out anew.

    An opening takes one name, so one that finds its own taken waits.
    """
    pairs = {survey.pair(track.portals[0]) for track in named if track.portals}
    kept = [track for track in tracks if track.token or (track.portals and track.brushes not in pairs)]
    taken = {survey.opening(portal) for track in kept if track.token for portal in track.portals} if pairs else set()
    unnamed = {
        (pair, survey.opening(track.portals[0])): track for pair, own in survey.between(pairs).items() for track in own
    }
    for track in named:
        openings = [survey.opening(portal) for portal in track.portals]
        if not openings or not taken.isdisjoint(openings):
            kept.append(replace(track, portals=()))
            continue
        taken.update(openings)
        pair = survey.pair(track.portals[0])
        parts = [unnamed[pair, opening] for opening in openings if (pair, opening) in unnamed]
        shape = replace(parts[0], corners=_around(parts), revisions=survey.revisions(track.portals[0]))
        kept.append(replace(shape, token=track.token, name=track.name, portals=track.portals, chosen=track.chosen))
    kept += [track for (_, opening), track in sorted(unnamed.items()) if opening not in taken]
    with_names = {track.brushes for track in kept if track.token}
    return tuple(track for track in kept if track.brushes in with_names)


def _by_pair(tracks: Iterable[Track]) -> dict[Pair, list[Track]]:
    found = defaultdict(list)
    for track in tracks:
        found[track.brushes].append(track)
    return found


def _around(parts: Sequence[Track]) -> list[list[float]]:
    """One rectangle round all of theirs, along the first's sides."""
    if len(parts) == 1:
        return parts[0].corners
    corners = np.array([part.corners for part in parts])
    origin, axes = corners[0, 0], poly.unit(corners[0, [2, 1]] - corners[0, 0])
    local = (corners.reshape(-1, 3) - origin) @ axes.T
    (left, bottom), (right, top) = local.min(axis=0), local.max(axis=0)
    return (origin + np.array([(left, bottom), (left, top), (right, bottom), (right, top)]) @ axes).tolist()


def _matched(before: list[Track], now: list[Track], survey: Survey) -> list[Track]:
    """The named tracks of one pair, each with its present portals, if any."""
    live = [track for track in before if track.portals]
    sources = [*live, *(track for track in before if not track.portals)]
    scores, within = np.zeros((2, len(sources), len(now)))
    if now and live:
        accounts = [_likeness(live, now, motion) for motion in _motions_of(live[0], now[0], stretch=True)]
        best, within[: len(live)] = max(accounts, key=lambda account: round(account[0].max(axis=1).sum(), 3))
        # Openings that never went away are served before names that wait.
        scores[: len(live)] = np.where(best > _OVERLAP_TO_STAY, 1 + best, 0)
    for index in range(len(live), len(sources) if now else 0):
        accounts = [_likeness([sources[index]], now, motion) for motion in _motions_of(sources[index], now[0], False)]
        (likeness,), (within[index],) = max(accounts, key=lambda account: account[0].max())
        whole = np.where(within[index] > PART_OF, likeness[within[index] > PART_OF].sum(), likeness)
        scores[index] = np.where(whole > OVERLAP_TO_RETURN, likeness, 0)
    if len(sources) == len(now) == 1 and _can_only_be(sources[0], now[0]):
        scores[0, 0] = 1
    source, heir = np.nonzero(scores)
    heirs = inherit_ids(len(now), heir, source + 1, scores[source, heir], len(sources) + 1)[0] - 1
    found = []
    for index, track in enumerate(sources):
        if track.token:
            own = np.flatnonzero(heirs == index).tolist()
            own += np.flatnonzero((heirs >= len(sources)) & (within[index] > PART_OF)).tolist() if own else []
            portals = [now[each].portals[0] for each in own]
            if portals and track.chosen in survey.rows and survey.opening(track.chosen) == survey.opening(portals[0]):
                portals[0] = track.chosen
            found.append(replace(track, portals=tuple(portals)))
    return found


def _can_only_be(before: Track, now: Track) -> bool:
    """Whether a pair's only opening is the only one that it had, however unlike the two are."""
    if before.brushes[0] == before.brushes[1]:
        return True
    edited = any(was.mesh != pose.mesh for was, pose in zip(before.poses, now.poses, strict=True))
    # If both brushes still reach to where it was, then it was closed, not carried off.
    boxes, middle = np.array([pose.box for pose in now.poses]), np.mean(before.corners, axis=0)
    could_remain = ((boxes[:, :3] - TOUCH <= middle) & (middle <= boxes[:, 3:] + TOUCH)).all()
    return bool(before.portals) and edited and not could_remain


def _motions_of(before: Track, now: Track, stretch: bool) -> Iterator[Array]:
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


def _likeness(before: list[Track], now: list[Track], motion: Array) -> tuple[Array, Array]:
    """``compared``, as two (before, now) arrays, for the old openings so moved."""
    old, new = moved(np.array([track.corners for track in before]), motion), np.array([track.corners for track in now])
    old_normals = poly.unit(np.array([track.normal for track in before]) @ np.linalg.pinv(motion[:3, :3]))
    alike = old_normals @ np.array([track.normal for track in now]).T
    # A passage has no side that is first.
    same_way = (np.abs(alike) if now[0].brushes[0] == now[0].brushes[1] else alike) > _SAME_WAY
    likeness, within = compared(old[:, None], new[None])
    return likeness * same_way, within * same_way


def compared(old: Array, new: Array) -> tuple[Array, Array]:
    """How alike rectangles are, from 1 in just the same place to 0 where they miss, and the share of the new one that
    lies in the old. Each has its corners in the last two axes.
    """
    offsets, sides = old - new[..., :1, :], new[..., [2, 1], :] - new[..., :1, :]
    spans = np.einsum("...cx,...ax->...ca", offsets, sides / (np.square(sides).sum(axis=-1, keepdims=True) + NO_AREA))
    low, high = spans.min(axis=-2), spans.max(axis=-2)
    shared = (high.clip(0, 1) - low.clip(0, 1)).prod(axis=-1)
    normals = np.cross(sides[..., 0, :], sides[..., 1, :])
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True) + NO_AREA
    depth = np.abs((offsets.mean(axis=-2) * normals).sum(axis=-1))
    likeness = shared / (high.clip(1) - low.clip(None, 0)).prod(axis=-1) * (1 + 1 / (1 + depth)) / 2
    return likeness, shared * (depth < SUSPECT)
