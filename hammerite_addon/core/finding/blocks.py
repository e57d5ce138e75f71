"""Brushes for rough rooms: a few large convex blocks that overlap, as a designer would fill a cave.

Each block is blown up from a point until walls stop it, so none passes through a wall. Blocks are added wherever
sample points of the room's air are still left out, and then wherever a gap between blocks cuts across open air.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from ..arrays.indexing import Array, components, flags, group_rows, sum_by
from ..arrays.table import Ragged, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, point_boxes
from ..geometry.polyhedra import Polyhedra
from ..geometry.tolerances import SAME_PLACE, TOUCH
from ..steps import Steps, between
from .boundary import Boundary, RoomAir
from .samples import AXES, Samples, gap_samples, room_samples

_SLACK, _FLOOR_SLACK = 0.25, 0.06
"""A block's face may stand this far from its wall, to pass in front of bumps."""
_DISTRICT, _LEAST_GAIN = 2.5, 5.0
"""A block is made where a cube this wide has this weight of samples left out."""
_SAMPLES_FOR_A_TRY, _FEWEST_TRIES = 30, 40
_SHORTEST_REACH = 20.0
_VOTERS = 600
_CRUMB = 0.05
"""Blocks that are cut off from the rest are dropped if they have less than this share of the volume, and no opening."""


@dataclass
class _Filling:
    walls: Boundary
    box: Array
    rng: np.random.Generator
    boxes: list[Array] = field(default_factory=list)
    planes: list[Array] = field(default_factory=list)
    """Each block is the part of its box that is behind its planes."""

    def blocks(self) -> Polyhedra:
        planes = Ragged(join([np.empty((0, 4)), *self.planes]), np.array([*map(len, self.planes)], np.intp))
        blocks = polyhedra.clip(polyhedra.from_boxes(np.reshape(self.boxes, (-1, 6)), 0), planes)[0]
        return blocks[polyhedra.thicknesses(blocks)[0] > 4 * TOUCH]


def fill_with_blocks(air: RoomAir, walls: Boundary, room: int, skip_backs: bool) -> Steps[Polyhedra]:
    """The walls are the room's own. With ``skip_backs``, nobody goes near those that are seen from behind."""
    filling = _Filling(walls[~walls.furniture], air.boxes[room], np.random.default_rng(0))
    samples = room_samples(air, filling.walls, room, skip_backs, filling.rng)
    tries = _FEWEST_TRIES + len(samples) // _SAMPLES_FOR_A_TRY + int(samples.in_opening.sum()) // 4
    yield from between(0, 0.8, _cover(filling, samples, tries))
    blocks = filling.blocks()
    gaps = gap_samples(air, room, samples, lambda points: flags(_holders(blocks, points)[0], len(points)), filling.rng)
    yield from between(0.8, 1, _cover(filling, gaps, tries // 2))
    return _without_crumbs(filling.blocks(), samples.point[samples.in_opening])


def _holders(blocks: Polyhedra, points: Array) -> tuple[Array, Array]:
    """Each point that is in a block, and that block."""
    point, block = aabb_overlaps(point_boxes(points), bounds(polyhedra.corners(blocks)))
    inside = polyhedra.depths(polyhedra.planes_of(blocks), block, take(points, point)) > 0
    return point[inside], block[inside]


def _without_crumbs(blocks: Polyhedra, openings: Array) -> Polyhedra:
    boxes = bounds(polyhedra.corners(blocks))
    one, other = aabb_overlaps(boxes, boxes)
    one, other = one[one < other], other[one < other]
    met = polyhedra.intersections(blocks, blocks, one, other, 4 * TOUCH)[1]
    part = components(len(blocks), one[met], other[met])
    volumes = sum_by(part, polyhedra.volumes(blocks), 0)
    return blocks[
        ((volumes >= _CRUMB * volumes.sum()) | flags(part[_holders(blocks, openings)[1]], len(volumes)))[part]
    ]


def _cover(filling: _Filling, samples: Samples, tries: int) -> Steps[None]:
    points, left, walls = samples.point, samples.weight.copy(), filling.walls
    boxes, (low, high) = bounds(walls.face.polygon), filling.box.reshape(2, 3)
    for number, seed in enumerate(islice(_seeds(points, left, not filling.boxes), tries)):
        point = points[seed]
        reach = max(_SHORTEST_REACH, (high - low).max() / (2 if samples.in_the_open[seed] else 6))
        box = np.append(np.maximum(point - reach, low), np.minimum(point + reach, high))
        near = np.flatnonzero(((boxes[:, :3] < box[3:] - SAME_PLACE) & (boxes[:, 3:] > box[:3] + SAME_PLACE)).all(1))
        # Samples that are in some block already count a little, so that blocks overlap well.
        votes = left + 0.1
        order = -votes * filling.rng.random(len(votes)) / (2 + poly.norm(points - point))
        voters = order.argpartition(min(_VOTERS, len(order) - 1))[:_VOTERS]
        planes = _blow_up(point, walls, near, boxes[near], points[voters], votes[voters], samples.in_opening[seed])
        rows = np.flatnonzero((left > 0) & (np.abs(points - point) < reach).all(axis=1))
        gained = rows[(points[rows] @ planes[:, :3].T < planes[:, 3]).all(axis=1)]
        if left[gained].sum() >= _LEAST_GAIN / 2 or not filling.boxes:
            filling.boxes.append(box)
            filling.planes.append(planes)
        left[gained], left[seed] = 0, 0
        yield number / tries


def _seeds(points: Array, left: Array, at_least_one: bool) -> Iterator[int]:
    """The middle sample of the district with most weight left, for as long as the caller leaves enough in one."""
    district, enough = group_rows(*np.floor(points / _DISTRICT).T)[0], 1e-9 if at_least_one else _LEAST_GAIN
    while (totals := sum_by(district, left, 1)).max() >= enough:
        members = np.flatnonzero(district == totals.argmax())
        members = members[left[members] == left[members].max()]
        yield int(members[poly.norm(points[members] - points[members].mean(axis=0)).argmin()])
        enough = _LEAST_GAIN


def _blow_up(
    seed: Array, walls: Boundary, rows: Array, boxes: Array, voters: Array, votes: Array, exact: bool
) -> Array:
    """Planes that keep the listed walls away from the seed: each in turn shuts out the nearest wall that is left."""
    polygons, planes = walls.face.polygon[rows], [np.empty((0, 4))]
    distances = np.maximum(
        poly.norm(seed - seed.clip(boxes[:, :3], boxes[:, 3:])), np.abs(walls.face.plane[rows] @ np.append(seed, -1))
    )
    while len(rows):
        nearest = int(distances.argmin())
        wall, ring = rows[nearest], polygons.row(nearest)
        own = walls.face.plane[wall, :3]
        ways = np.vstack([own, poly.unit(_nearest_point(ring, own, seed) - seed), join(planes)[:, :3], AXES])
        offsets = (ring @ ways.T).min(axis=0)
        room = offsets - ways @ seed
        scores = votes @ (voters @ ways.T < offsets) + 1e-3
        # The wall's own plane shuts out its neighbours too, and in an opening it is the one that the next room abuts.
        scores[0] *= 1.1 if walls.is_wall[wall] else 1e6
        best = np.where(room > 0.1 * room[1], scores, -1).argmax() if room[1] > 0 else 1
        way, offset = ways[best], offsets[best]

        heights = polygons.values @ way
        low, high = poly.lowest(heights, polygons), poly.highest(heights, polygons)
        if walls.of_mesh[wall] and not exact:
            most = min(_FLOOR_SLACK if way[2] < -0.9 else _SLACK, room[best] / 2)
            bumps = (low > offset - most) & walls.of_mesh[rows] & (high < offset + _SLACK)
            offset = min(offset, low[bumps].min(initial=offset))
        planes.append(np.append(way, offset)[None])
        left = (low < offset - SAME_PLACE) & (np.arange(len(rows)) != nearest)
        whole, across = (
            np.flatnonzero(left & (high <= offset + SAME_PLACE)),
            np.flatnonzero(left & (high > offset + SAME_PLACE)),
        )
        polygons = join([polygons[whole], poly.split(polygons[across], planes[-1].repeat(len(across), axis=0))[0]])
        rows, distances = (join([each[whole], each[across]]) for each in (rows, distances))
        voters, votes = (each[voters @ way < offset] for each in (voters, votes))
    return join(planes)


def _nearest_point(ring: Array, normal: Array, point: Array) -> Array:
    """Of one convex polygon, as an array of one point."""
    edges, spokes = np.roll(ring, -1, axis=0) - ring, point - ring
    turns = poly.cross(edges, spokes) @ normal
    if (turns > 0).all():
        return (point - normal * (spokes[0] @ normal))[None]
    feet = ring + edges * (poly.dot(spokes, edges) / (poly.dot(edges, edges) + 1e-300)).clip(0, 1)[:, None]
    return feet[None, poly.norm(feet - point).argmin()]
