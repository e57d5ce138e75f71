"""The flat patches where two rooms meet, each with a plain outline."""

import numpy as np

from ...arrays.indexing import Array, best_of_groups, components, group_rows, owners_of, ranges, sum_by
from ...arrays.table import Ragged, Table, join, take
from ...geometry import polygons as poly
from ...geometry.boxes import aabb_overlaps, bounds, grown, point_boxes
from ...geometry.tolerances import NO_AREA, TOUCH
from ..air import area_vectors
from ..boundary import Boundary, RoomAir
from ..directions import SKEW, plane_keys
from ..slabs import MARGIN
from ..space import CellFaces
from .rays import first_triangles
from .samples import HAIR, Samples, scattered

FRAME = 0.04
"""How far past its outline an opening may reach, into the relief of its jambs."""
CHINK, _PINHOLE = 0.25, 0.04
"""In square metres. A chink is closed if its rooms are far better joined elsewhere, and a pinhole always."""
_AREA_EACH = 0.04
_WEIGHT, _DOORWAY = 10.0, 4.0
"""Of a square metre of an opening, up to one of so many square metres. In a larger one it weighs less."""
_MOST_ALONG, _FRAME_WEIGHT = 40, 0.1
"""A side has no more samples of its frame, and a metre of that weighs this share of a square metre of opening."""
_THROAT = 1.5
"""How far into its rooms the way through is kept clear, at most."""
_LINED_UP = 0.008
"""Planes that differ by less are made one: in metres, and in radians."""
_ALONG, _THICKEST_JAMB = np.linspace(0.2, 0.8, 5), 0.5
"""Where along each side its jamb is looked for, and how far."""
_CORE = 0.7
"""The share of an opening's width and height that is clear for certain, if it fills its outline."""
_CORE_DEPTHS = (0.1, 0.3, 0.6)


class Mouths(Table):
    rooms: Array
    """(mouths, 2): behind the plane, and in front of it."""
    plane: Array
    area: Array
    box: Array
    sides: Array
    """(mouths, 4, 4): the planes round it, facing out."""
    center: Array
    links: Ragged[CellFaces]

    @property
    def size(self) -> Array:
        """(mouths, 2): between the first and third sides, and between the other two."""
        return self.sides[:, :2, 3] + self.sides[:, 2:, 3]


def mouths_of(boundary: Boundary, meshes: Array) -> Mouths:
    """Given the boundary of the rooms, and the (n, 3, 3) triangles of the meshes."""
    own = boundary[boundary.beyond > boundary.room]
    rooms, boxes = np.column_stack([own.room, own.beyond]), bounds(own.face.polygon)
    flat = group_rows(*rooms.T, plane_keys(own.face.plane))[0]
    patch = components(len(own), *aabb_overlaps(grown(boxes, TOUCH), boxes, flat, flat))
    links, main = Ragged.grouped(own.face, patch, 0), best_of_groups(patch, own.area)
    areas, rooms = sum_by(patch, own.area, 0), rooms[main]
    centers = sum_by(patch, poly.middles(own.face.polygon) * own.area[:, None], 0) / (areas[:, None] + NO_AREA)
    planes = _lined_up(own.face.plane[main], centers)
    centers = _onto(centers, planes)
    points, sides = poly.points_by_row(links.values.polygon, links), np.empty((len(main), 4, 4))
    level, uphill = poly.tangents(planes[:, :3])
    for side, way in enumerate((level, uphill, -level, -uphill)):
        sides[:, side] = np.column_stack([way, poly.highest(poly.dot(points.values, take(way, points.owners)), points)])
    pair = group_rows(*rooms.T)[0]
    kept = areas > (sum_by(pair, areas, 0)[pair] / 10).clip(_PINHOLE, CHINK)
    return _widened(Mouths(rooms, planes, areas, bounds(points), sides, centers, links)[kept], meshes)


def _widened(mouths: Mouths, meshes: Array) -> Mouths:
    """The slabs of rough jambs stand out into their opening, so each side is moved back to the mesh itself."""
    side = np.arange(4 * len(mouths)).repeat(len(_ALONG))
    points = _along_sides(mouths, side, np.tile(_ALONG, 4 * len(mouths)), -MARGIN)
    ways = mouths.sides.reshape(-1, 4)[side, :3]
    distances, met = first_triangles(points, ways, _THICKEST_JAMB, meshes)
    # A sheet has no jamb, and a ray that grazes it says nothing.
    is_jamb = (met >= 0) & (np.abs(poly.dot(ways, poly.unit(area_vectors(meshes[met])))) > 0.5)
    gains = np.median(np.where(is_jamb, distances - 2 * MARGIN, 0).reshape(-1, 4, len(_ALONG)), axis=2)
    gains *= gains > TOUCH
    boxes = grown(mouths.box, gains.max(axis=1))
    return mouths.having(sides=mouths.sides + gains[:, :, None] * np.eye(4)[3], box=boxes)


def _along_sides(mouths: Mouths, side: Array, shares: Array, beyond: float) -> Array:
    """Points beside outlines, given four times the mouth plus the side, and how far along that side each is."""
    outward, ahead, back = (np.roll(mouths.sides, -turn, axis=1).reshape(-1, 4)[side] for turn in (0, 1, 3))
    plane, along = mouths.plane[side // 4], ahead[:, 3:] - shares[:, None] * (ahead[:, 3:] + back[:, 3:])
    return plane[:, :3] * plane[:, 3:] + ahead[:, :3] * along + outward[:, :3] * (outward[:, 3:] + beyond)


def _lined_up(planes: Array, centers: Array) -> Array:
    """Openings that are within a hair of one plane get just that plane, or their brush would have a step between."""
    square = np.abs(planes[:, :3]).max(axis=1, keepdims=True) > 1 - _LINED_UP**2 / 2
    planes = poly.planes_through(centers, np.where(square, planes[:, :3].round(), planes[:, :3]))
    signs = np.sign(planes[:, :3] @ SKEW)[:, None]
    flat, first = group_rows(*np.round(planes * signs / _LINED_UP + 0.123).T)
    common = (planes * signs)[first[flat]] * signs
    return np.where(np.abs(poly.signed_distances(centers, common))[:, None] < _LINED_UP, common, planes)


def _onto(points: Array, planes: Array) -> Array:
    return points - planes[:, :3] * poly.signed_distances(points, planes)[:, None]


def cores(air: RoomAir, mouths: Mouths) -> tuple[Ragged[Array], Array, Array]:
    """Blocks on each side of the middles of openings: the planes of each, its box, and its room and the other."""
    halves = mouths.size * (_CORE * mouths.area / mouths.size.prod(axis=1).clip(NO_AREA))[:, None] / 2
    normals, centers = join([-mouths.plane[:, :3], mouths.plane[:, :3]]), join([mouths.center] * 2)
    rooms, halves, ways = (
        join([mouths.rooms, mouths.rooms[:, ::-1]]),
        join([halves] * 2),
        join([mouths.sides[:, :, :3]] * 2),
    )
    depths = np.zeros(len(rooms))
    rims = (centers[:, None] + ways * np.tile(halves, 2)[:, :, None]).reshape(-1, 3)
    for depth in _CORE_DEPTHS:
        beside = air.rooms_at(rims + normals.repeat(4, axis=0) * depth).reshape(-1, 4) == rooms[:, :1]
        # That of a hatch must not dig into the stair under it.
        clear = beside.all(axis=1) | (depth == _CORE_DEPTHS[0]) | (np.abs(normals[:, 2]) < 0.5)
        depths[clear & (air.rooms_at(centers + normals * depth) == rooms[:, 0])] = depth
    ways = np.concatenate([ways, np.stack([normals, -normals], axis=1)], axis=1)
    reaches = np.column_stack([halves, halves, depths, 0 * depths])
    planes = np.dstack([ways, np.einsum("nsx,nx->ns", ways, centers) + reaches])
    boxes = grown(point_boxes(centers), poly.norm(reaches))
    return Ragged(planes.reshape(-1, 4), np.full(len(rooms), 6))[depths > 0], boxes[depths > 0], rooms[depths > 0]


def mouth_samples(air: RoomAir, mouths: Mouths, first: int) -> tuple[Samples, Array]:
    """Also return the planes that they offer, which are numbered from ``first``: five for each mouth."""
    links, worth = mouths.links.values, _WEIGHT / np.clip(mouths.area / _DOORWAY, 1, _WEIGHT)
    points, row, areas = scattered(
        links.polygon, (_AREA_EACH * np.maximum(mouths.area / _DOORWAY, 1))[mouths.links.owners]
    )
    mouth, turn = mouths.links.owners[row], np.arange(len(row))
    points = _onto(points, mouths.plane[mouth])
    frame, parts = _frames(air, mouths, worth), []
    for end, sign in enumerate((-1, 1)):
        cells, inward, weights = links.cells[row, end], sign * mouths.plane[mouth, :3], areas * worth[mouth]
        near = Samples(mouths.rooms[mouth, end], points + inward * HAIR, weights, 5 * mouth)
        # A brush that passes behind its wall has to be cut round the opening too.
        beyond = Samples(near.cell, points - inward * HAIR, -weights, 5 * mouth + turn % 2 * (1 + turn // 2 % 4))
        depths = air.space.cast(cells, points, inward, _THROAT)[0] * (turn * 0.618 % 1) ** 2 / 2
        throat = near.having(point=near.point + inward * depths[:, None], weight=weights / 4)
        within = air.rooms[air.space.cast(cells, points, inward, depths)[2]] == near.cell
        shifted = frame.point + sign * mouths.plane[frame.cell, :3] * HAIR
        parts += [near, beyond, throat[within], frame.having(cell=mouths.rooms[frame.cell, end], point=shifted)]
    samples, planes = join(parts), np.concatenate([mouths.plane[:, None], mouths.sides], axis=1)
    return samples.having(offer=first + samples.offer), planes.reshape(-1, 4)


def _frames(air: RoomAir, mouths: Mouths, worth: Array) -> Samples:
    """Solid round each outline, where there is wall. Each sample has its mouth for a cell."""
    lengths = np.tile(mouths.size[:, ::-1], 2).ravel()
    counts = (lengths / np.sqrt(_AREA_EACH) + 2).clip(max=_MOST_ALONG).astype(np.intp)
    side = owners_of(counts)
    mouth, steps = side // 4, (lengths / counts)[side]
    points = _along_sides(mouths, side, (ranges(np.zeros_like(counts), counts) + 0.5) / counts[side], 0.9 * FRAME)
    return Samples(mouth, points, -steps * _FRAME_WEIGHT * worth[mouth], 5 * mouth + 1 + side % 4)[
        air.rooms_at(points) < 0
    ]
