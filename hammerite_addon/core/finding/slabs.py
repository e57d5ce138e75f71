"""Ordinary meshes as few, thin convex solids, so that the carve can find the air between them.

Every triangle lies wholly inside some slab, so no wall is lost, however it was modelled. Slabs are then grown on all
sides, which closes cracks and gives walls of no thickness some. There are three kinds:

- a rectangle that is square to its direction is a box as it stands;
- a large triangle with a slanting edge is a prism as it stands;
- all else is cut into tiles. Neighbouring tiles at about one depth are a sheet, as thick as its relief, and join into
  boxes.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, blocks, flags, group_rows, owners_of, ranges, sum_by
from ..arrays.keys import packed_keys
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from ..level.brush import Mesh
from ..steps import Steps, between
from .boxes import CRACK, Boxes, corners_of, held_by, in_frames, joined
from .directions import classify
from .looks import Origin, look_of, material_of
from .tiles import tiled

MARGIN = CRACK / 2
"""How far slabs reach beyond their triangles."""
_TILE = 0.25
_MOST_TILES = 300_000
_MOST_SLABS = 8_000
"""Past either of these, tiles are made larger."""
_LARGE = 4.0
"""In tiles: the least area of what is taken as it stands."""
_HUGE = 1000.0
"""In tiles: the most area of a triangle that is cut up."""
_SNAP = 0.02
_FACES_IN_A_MESH = 50_000


@dataclass(frozen=True, eq=False)
class Slabs(Table):
    base: Polygons
    rise: Array
    """From the base to the top, along the base's normal."""
    looks: Array
    """(slabs, 2): of the base and the top."""


def slabs_round(triangles: Array, materials: Array) -> Steps[Slabs]:
    """The triangles are (n, 3, 3), and have some area."""
    vectors = poly.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2
    areas, normals = poly.norm(vectors), poly.unit(vectors)
    yield 0.03
    frames, direction, square = classify(normals, areas)
    yield 0.1
    local = in_frames(triangles, frames, direction)
    upward = poly.dot(normals, take(frames[:, 2], direction)) > 0
    sides = np.where(upward[:, None], [Origin.BACK, Origin.FRONT], [Origin.FRONT, Origin.BACK])
    low, high = np.minimum.reduce(local.swapaxes(0, 1)), np.maximum.reduce(local.swapaxes(0, 1))
    boxes = Boxes(direction, low, high, look_of(materials[:, None], sides), areas)
    yield 0.2
    tile, done = _TILE, 0.2
    while True:
        large = areas >= _LARGE * tile**2 / 2
        first = _rectangles(boxes, local, large & square)
        rest = ~flags(np.concatenate([first, first + 1]), len(areas))
        exact = rest & large & (~square | (areas > _HUGE * tile**2))
        exact |= _with_slanting_rims(local, direction, rest & large & square, rest)
        rest &= ~exact
        if areas[rest].sum() <= _MOST_TILES * tile**2 and exact.sum() <= _MOST_SLABS:
            tiles = yield from between(done, (done + 1) / 2, tiled(boxes[rest], local[rest], frames, tile))
            solid, done = _tidied(boxes[first], tiles, frames, tile), (done + 1) / 2
            if len(solid) <= _MOST_SLABS + len(first):
                break
        tile *= 1.5
    looks = look_of(materials[exact, None], np.array([Origin.BACK, Origin.FRONT]))
    return join([_of_boxes(solid, frames), _of_triangles(triangles[exact], normals[exact], looks)])


def _rectangles(boxes: Boxes, local: Array, eligible: Array) -> Array:
    """The triangles that fill their box together with the next, as the two of a quad do."""
    first = np.flatnonzero(eligible[:-1] & eligible[1:])
    one, other = boxes[first], boxes[first + 1]
    size, middle = (one.high - one.low)[:, :2], (local[first] + local[first + 1]).sum(axis=1) / 3
    apart = np.abs(np.hstack([one.low - other.low, one.high - other.high, middle - one.low - one.high])).max(axis=1)
    halves = size.prod(axis=1) - one.area - other.area < TOUCH * size.sum(axis=1)
    first = first[halves & (apart < TOUCH) & (one.direction == other.direction)]
    return first[~np.isin(first - 1, first)]


def _with_slanting_rims(local: Array, direction: Array, asked: Array, among: Array) -> Array:
    """The triangles with a slanting edge where their flat surface ends. Tiles would make steps of it."""
    if not asked.any():
        return asked
    rows = np.flatnonzero(among)
    starts, ends = local[rows], np.roll(local[rows], 1, axis=1)
    triangle, edge = np.nonzero(np.abs(ends - starts)[:, :, :2].min(axis=2) > CRACK)
    middles = np.round((starts[triangle, edge] + ends[triangle, edge]) / TOUCH)
    same = group_rows(direction[rows[triangle]], *middles.T)[0]
    return asked & flags(rows[triangle[np.bincount(same)[same] == 1]], len(asked))


def _tidied(rectangles: Boxes, tiles: Boxes, frames: Array, tile: float) -> Boxes:
    """Join boxes, and leave out those that lie within others, as bevels and the ends of walls do."""
    sheets, sheet = joined(tiles)
    broad = (sheets.high - sheets.low)[:, :2].min(axis=1) > tile * 0.99
    major = joined(join([rectangles, sheets[broad]]))[0]
    minor = tiles[~broad[sheet]]
    boxes = join([major, joined(minor[~held_by(minor, major, frames, MARGIN)])[0]])
    return boxes[~held_by(boxes, boxes, frames, MARGIN)]


def _of_boxes(boxes: Boxes, frames: Array) -> Slabs:
    low, high = _snapped(boxes, frames)
    corners = corners_of(boxes.having(low=low - MARGIN, high=high + MARGIN), frames)
    base = Ragged(corners[:, [0, 4, 6, 2]].reshape(-1, 3), np.full(len(boxes), 4))
    return Slabs(base, corners[:, 1] - corners[:, 0], boxes.looks)


def _snapped(boxes: Boxes, frames: Array) -> tuple[Array, Array]:
    """Move each side out onto the largest that lies just beyond it, so that pieces which nearly line up do."""
    size = boxes.high - boxes.low + CRACK
    areas = np.tile(size.prod(axis=1)[:, None] / size, 2).ravel()
    offsets = np.hstack([-boxes.low, boxes.high]).ravel()
    ways = np.round(np.hstack([-frames, frames]).reshape(-1, 3) * 1e4)
    way = group_rows(*ways.T)[0].reshape(-1, 6)[boxes.direction].ravel()
    step = TOUCH / 10
    keys, level = np.unique(packed_keys(way, np.round(offsets / step) + 2**39, bits=40), return_inverse=True)
    weights, furthest = sum_by(level, areas, len(keys)), np.full(len(keys), -np.inf)
    np.maximum.at(furthest, level, offsets)
    counts = keys.searchsorted(keys + round(_SNAP / step), "right") - np.arange(len(keys))
    beyond = ranges(np.arange(len(keys)), counts)
    best = beyond[np.lexsort((-weights[beyond], owners_of(counts)))[counts.cumsum() - counts]]
    moved = furthest[best][level].reshape(-1, 6)
    return -moved[:, :3], moved[:, 3:]


def _of_triangles(triangles: Array, normals: Array, looks: Array) -> Slabs:
    """Each is the part of its grown box that is behind its grown edges, which keeps a sharp corner short."""
    frames, each = np.stack([*poly.tangents(normals), normals], axis=1), np.arange(len(normals))
    local = in_frames(triangles, frames, each)
    corners = corners_of(Boxes(each, local.min(axis=1) - MARGIN, local.max(axis=1) + MARGIN, looks, each), frames)
    sides = poly.edge_planes(Ragged(triangles.reshape(-1, 3), np.full(len(each), 3)), normals)
    rectangles = Ragged(corners[:, [0, 4, 6, 2]].reshape(-1, 3), np.full(len(each), 4))
    base, rows = poly.clip(rectangles, Ragged(sides.values + np.array([0, 0, 0, MARGIN + TOUCH]), sides.counts))
    return Slabs(base, normals[rows] * CRACK, looks[rows])


def meshes_of(slabs: Slabs) -> list[Mesh]:
    """Closed islands, in meshes small enough to be brushes. The slot of each face is its look."""
    return [_mesh_of(slabs[rows]) for rows in blocks(slabs.base.counts + 2, _FACES_IN_A_MESH)] if len(slabs) else []


def _mesh_of(slabs: Slabs) -> Mesh:
    base, count = slabs.base, len(slabs.base.values)
    vertices = np.concatenate([base.values, base.values + slabs.rise[base.owners]])
    here, after = np.arange(count), poly.successors(base)
    rims = Ragged(np.column_stack([here, after, after + count, here + count]).ravel(), np.full(count, 4))
    faces = join([poly.reverse(Ragged(here, base.counts)), Ragged(here + count, base.counts), rims])
    rim_looks = look_of(material_of(slabs.looks[base.owners, 1]), Origin.FRONT)
    slots = np.concatenate([*slabs.looks.T, rim_looks])
    return Mesh(vertices, faces.values, faces.counts, poly.fan_triangles(faces), slots)
