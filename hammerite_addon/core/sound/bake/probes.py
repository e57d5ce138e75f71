"""Probes. Each stands for a compact lump of air, and its patch is that lump's walls."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays.indexing import Array, best_of_groups, components, find, flags, group_rows, matches, ranges, sum_by
from ...arrays.keys import edge_keys
from ...arrays.table import Ragged, take
from ...geometry import polygons as poly
from ...geometry import polyhedra
from ...geometry.boxes import bounds, grown
from ...geometry.tolerances import TOUCH
from ...level.doors import Leaves
from ...level.graph import Graph
from ...problems.errors import HammeriteError
from ...steps import Steps, between
from ..baked import SNAP, TILE, CellGrid, Places, first_of
from .air import Air, Gates
from .merging import Lumps, group_boxes, merged, wall_sums
from .spaces import Spaces, find_spaces
from .voxels import diced

MOST_AREA = 25e6
"""Square metres of wall and sky, and the number of spaces, past which a level is refused."""
MOST_SPACES = 50_000
_SPACINGS = 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128
_RANGES = (1.5, 3, 2500), (2, 3, 3500), (2, 4, 4500), (3, 4, 12_000), *[(each, each, 50_000) for each in _SPACINGS[3:]]
"""The finest and coarsest spacing in metres. A level gets the first range that needs no more voxels than it allows."""
_SPARE_VOXELS = 6000
"""What the open air may take beyond that, to come nearer to the coarsest spacing."""
_DRAFT_FACTORS, _DRAFT_VOXELS = (1, 2, 3, 4), 400
"""A draft's spacing is the first of these multiples that needs no more voxels, or else the last."""
_HEAD = 2.0
_MOST_BINS = 2**18
_FADE = 24.0
"""In dB a metre: half of what a walk may take."""


@dataclass(frozen=True, eq=False)
class Probes:
    air: Air
    """Its cells are fragments, each in one probe's lump."""
    of_fragment: Array
    """-1 in an excluded room."""
    volumes: Array
    """Of the fragments."""
    of_gate: Array
    """The border that each gate is part of, or -1."""
    border_area: Array
    border_places: Array
    fragment: Array
    """For each place, a fragment that holds its point."""
    space: Array
    spacing: Array
    """These two are for each probe."""
    cells: CellGrid
    places: Places

    @cached_property
    def between_spaces(self) -> Array:
        """Whether each border is a door, or leads from one space to another."""
        ends = np.append(self.space, -1 - np.arange(len(self.places.side_area)))[self.border_places]
        return ends[:, 0] != ends[:, 1]


def place_probes(graph: Graph, whole: Air, leaves: Leaves, draft: bool) -> Steps[Probes]:
    spaces = yield from between(0, 0.1, find_spaces(graph, whole))
    outdoors = flags(spaces.of_cell[graph.exposure[whole.room] >= 1], len(spaces.volume))
    spacing = _spacings(spaces, outdoors, draft)[spaces.of_cell]
    voxels = yield from between(0.1, 0.6, diced(whole, spacing))
    air, space, heard = voxels.air, spaces.of_cell[voxels.parent], ~graph.room_brushes.excluded[voxels.air.room]
    gates, corners, face_areas = air.gates, polyhedra.corners(air.cells), poly.areas(air.cells.values.polygon)
    volumes, areas = np.maximum(polyhedra.volumes(air.cells, face_areas), 1e-12), poly.areas(gates.polygon)
    surfaces = sum_by(air.cells.owners, face_areas, len(volumes))
    lumps = Lumps(
        volumes,
        surfaces,
        wall_sums(air.walls, np.arange(len(volumes)), len(volumes)),
        bounds(corners),
        _limits(graph, air, spacing[voxels.parent]),
    )
    open_gates = heard[gates.cells].all(axis=1)
    inner = open_gates & (space[gates.cells[:, 0]] == space[gates.cells[:, 1]]) & (gates.side < 0)
    lump = yield from between(0.6, 0.85, merged(lumps, gates.cells[inner], areas[inner], _compact))

    members = np.flatnonzero(heard)
    lump = np.unique(lump[members], return_inverse=True)[1]
    planes, middles = polyhedra.planes_of(air.cells), poly.middles(corners)
    points, fragment = central(lump, members, volumes, middles, planes, 0.1)
    part = components(len(volumes), *gates.cells[open_gates].T)[fragment]
    order = _in_tiles(np.column_stack([points, 1e6 * part]))
    probe = np.full(len(volumes), -1)
    probe[members], points, fragment = order.argsort()[lump], points[order], fragment[order]
    yield 0.9

    # A border is all the gates between two probes, or all those of one barrier.
    count, ends, barriers = len(points), probe[gates.cells], int(leaves.barrier.max(initial=-1)) + 1
    plain = np.flatnonzero(open_gates & (ends[:, 0] != ends[:, 1]) & (gates.side < 0))
    doors = np.flatnonzero(open_gates & (gates.side >= 0))
    number, first = group_rows(ends[plain].min(axis=1), ends[plain].max(axis=1))
    border, total = np.full(len(gates), -1), barriers + len(first)
    border[plain], border[doors] = barriers + number, gates.side[doors] // 2
    used = np.flatnonzero(border >= 0)
    border_area = np.maximum(sum_by(border[used], areas[used], total), 1e-12)
    centers = poly.centroids(gates.polygon)
    border_points = sum_by(border[used], (centers * areas[:, None])[used], total) / border_area[:, None]
    side_fragment = np.zeros((barriers, 2), np.intp)
    if len(doors):
        standing, barrier = np.unique(border[doors], return_inverse=True)
        edges = poly.edge_planes(gates.polygon[doors], gates.plane[doors, :3])
        border_points[standing], gate = central(barrier, np.arange(len(doors)), areas[doors], centers[doors], edges, 0)
        side_fragment[standing[:, None], gates.side[doors[gate], None] % 2 ^ (0, 1)] = gates.cells[doors[gate]]
    fragment = np.append(fragment, side_fragment)

    sides = count + np.column_stack([gates.side[doors], gates.side[doors] ^ 1]).ravel()
    links = np.column_stack([ends[plain[first]], barriers + np.arange(len(first))])
    links = np.concatenate([links, np.column_stack([ends[doors].ravel(), sides, border[doors].repeat(2)])])
    links = np.concatenate([links, links[:, [1, 0, 2]]])
    place, neighbour, crossed = links[group_rows(*links.T)[1]].T
    own_spacing = spacing[voxels.parent[fragment]]
    border_places = np.concatenate([count + np.arange(2 * barriers).reshape(-1, 2), ends[plain[first]]])
    boxes = group_boxes(bounds(gates.polygon[used]), border[used], total)
    exposure = graph.exposure[air.room[fragment]]
    border_portal, largest = np.zeros(total, np.intp), used[best_of_groups(border[used], areas[used])]
    border_portal[border[largest]] = np.append(graph.portals.id, 0)[gates.portal[largest]]
    hung = leaves.layer >= 0
    places = Places(
        points=np.concatenate([points, border_points[:barriers].repeat(2, axis=0)]),
        exposure=exposure,
        first=first_of(place, len(fragment)),
        neighbour=neighbour,
        border=crossed,
        border_boxes=boxes,
        border_points=border_points,
        border_reach=_reaches(border_area, border_places, own_spacing),
        border_portal=border_portal,
        door_slabs=_slabs(gates[doors], border_points[:barriers]),
        side_area=border_area[:barriers].repeat(2),
        side_floor=_side_floors(place, neighbour, take(boxes, crossed), exposure, count),
        door_layer=leaves.layer,
        door_share=leaves.share,
        layer_barrier=leaves.barrier[hung][group_rows(leaves.layer[hung])[1]],
    )
    cells = _cells(graph, whole, spacing, voxels.grids, probe[voxels.slots])
    space, own_spacing = space[fragment[:count]], own_spacing[:count]
    return Probes(air, probe, volumes, border, border_area, border_places, fragment, space, own_spacing, cells, places)


def _spacings(spaces: Spaces, outdoors: Array, draft: bool) -> Array:
    """For each space. Sound changes over about a mean free path, so that sets the spacing, within the level's range."""
    area = spaces.surface.sum()
    if area > MOST_AREA or len(spaces.volume) > MOST_SPACES:
        raise HammeriteError(
            f"The level is too large for its sound to be baked: it has {area / 1e6:,.1f} km² of walls and sky in"
            f" {len(spaces.volume):,} spaces, and the limits are {MOST_AREA / 1e6:.0f} km² and {MOST_SPACES:,}"
        )
    steps = np.array(_SPACINGS, float)
    free_path = 4 * spaces.volume / np.maximum(spaces.surface, 1e-9)
    least, wanted = (steps[np.maximum(steps.searchsorted(free_path * share, "right") - 1, 0)] for share in (0.4, 0.7))
    for finest, coarsest, most in _RANGES:
        spacing = np.maximum(least, wanted.clip(finest, coarsest))
        if _voxels(spaces, spacing) <= most:
            break
    # A tall sky makes a long free path, yet the houses under it need probes between them.
    allowed = _voxels(spaces, spacing) + _SPARE_VOXELS
    capped = (np.where(outdoors, np.minimum(spacing, cap), spacing) for cap in _SPACINGS if cap >= max(coarsest, 4))
    spacing = next(each for each in capped if _voxels(spaces, each) <= allowed)
    if draft:
        *finer, most = _DRAFT_FACTORS
        allowed = _DRAFT_VOXELS - len(spaces.of_cell) / 8  # fine geometry takes time too
        return spacing * next((each for each in finer if _voxels(spaces, spacing * each) <= allowed), most)
    return spacing


def _voxels(spaces: Spaces, spacing: Array) -> float:
    return float((spaces.volume / spacing**3 + spaces.surface / spacing**2 / 4).sum())


def _limits(graph: Graph, air: Air, spacing: Array) -> Array:
    """How long each fragment's lump may grow. High in the open air, few listen and little is reflected."""
    floors = air.walls.cell[(air.walls.plane[:, 2] < -0.5) & ~graph.sky_materials[air.walls.material]]
    low = flags(floors, len(spacing))
    gates = air.gates[np.abs(air.gates.plane[:, 2]) > 0.5]
    below, above = np.where(gates.plane[:, 2:3] > 0, gates.cells, gates.cells[:, ::-1]).T
    heights = np.diff(bounds(polyhedra.corners(air.cells))[:, 2::3])[:, 0]
    low[above[low[below] & (heights[below] < _HEAD)]] = True
    return np.where(low | (graph.exposure[air.room] < 1), 1.5, 3) * spacing + TOUCH


def _compact(smaller: Lumps, bigger: Lumps, area: Array) -> Array:
    """The two are open to each other, and together not much larger than a voxel."""
    sizes = np.maximum(smaller.box[:, 3:], bigger.box[:, 3:]) - np.minimum(smaller.box[:, :3], bigger.box[:, :3])
    limit = np.minimum(smaller.limit, bigger.limit)[:, None]
    grows = (sizes > limit) & (sizes > bigger.box[:, 3:] - bigger.box[:, :3] + limit / 8)
    return (area >= smaller.surface / 10) & ~grows.any(axis=1) & (sizes <= 1.5 * limit).all(axis=1)


def central(
    groups: Array, members: Array, weights: Array, middles: Array, planes: Ragged[Array], margin: float
) -> tuple[Array, Array]:
    """Each group's centroid, or if no member holds that, the middle of a large one near it; and the member."""
    weights, middles = weights[members], take(middles, members)
    totals = np.bincount(groups, weights)
    centroids = sum_by(groups, middles * weights[:, None], len(totals)) / totals[:, None]
    inside = polyhedra.depths(planes, members, take(centroids, groups)) >= -1e-9
    nearness = weights / (poly.norm(middles - take(centroids, groups)) + margin + TOUCH)
    best = best_of_groups(groups, np.where(inside, np.inf, nearness))
    # A step towards the member's middle keeps the point off its faces.
    points = np.where(inside[best, None], centroids + margin / 10 * (middles[best] - centroids), middles[best])
    return points, members[best]


def halves(start: int, stop: int) -> int:
    """Where a run of more than one tile of probes is divided."""
    return start + -(-(stop - start) // TILE) // 2 * TILE


def _in_tiles(points: Array) -> Array:
    """An order in which each tile, and each run that ``halves`` gives, holds points that are close together."""
    order, waiting = np.arange(len(points)), [(0, len(points))]
    while waiting:
        start, stop = waiting.pop()
        if stop - start > TILE:
            own = points[order[start:stop]].round(3)
            order[start:stop] = order[start:stop][own[:, np.ptp(own, axis=0).argmax()].argsort(kind="stable")]
            waiting += [(start, halves(start, stop)), (halves(start, stop), stop)]
    return order


def _reaches(areas: Array, places: Array, spacing: Array) -> Array:
    """How far from each border blending begins: about its width, but further where the level must fall steeply.

    That is at a small hole with no wider way round it by one other place.
    """
    ends, widths = np.concatenate([places, places[:, ::-1]]), np.tile(areas, 2)
    one, other = matches(ends[:, 0], ends[:, 0])
    border = find(edge_keys(*places.T), edge_keys(ends[one, 1], ends[other, 1]))
    widest = np.maximum(areas, 1e-6)
    np.maximum.at(widest, border[border >= 0], np.minimum(widths[one], widths[other])[border >= 0])
    least = np.maximum(0.75, 0.55 * np.log10(5 / widest))
    return np.maximum(np.minimum(spacing[places].min(axis=1) / 2, np.sqrt(areas)), least)


def _slabs(gates: Gates, points: Array) -> Array:
    """For each barrier, a plane through its point, and how far from that its gates reach."""
    barrier, corners = gates.side // 2, gates.polygon
    facing = poly.area_vectors(corners) * (1 - gates.side % 2 * 2)[:, None]
    planes, depths = poly.planes_through(points, poly.unit(sum_by(barrier, facing, len(points)))), np.zeros(len(points))
    barrier = barrier[corners.owners]
    np.maximum.at(depths, barrier, np.abs(poly.signed_distances(corners.values, take(planes, barrier))))
    return np.column_stack([planes, depths])


def _side_floors(place: Array, neighbour: Array, boxes: Array, exposure: Array, probes: int) -> Array:
    """The least weather on each side of a door: that of open air close by, faded over the gap."""
    floors = exposure[probes:].copy()
    own = np.flatnonzero(place >= probes)
    pair, onward = Ragged(neighbour, np.bincount(place, minlength=len(exposure))).expand(neighbour[own])
    door, border = take(boxes, own[pair]), take(boxes, onward)
    gap = poly.norm(np.maximum(np.maximum(door[:, :3] - border[:, 3:], border[:, :3] - door[:, 3:]), 0))
    np.maximum.at(floors, place[own[pair]] - probes, exposure[neighbour[onward]] * 10 ** (-_FADE * gap / 10))
    return floors


def _cells(graph: Graph, air: Air, spacing: Array, grids: Array, probes: Array) -> CellGrid:
    boxes = grown(bounds(polyhedra.corners(air.cells)), SNAP)
    origin, size = np.floor(boxes[:, :3].min(axis=0)) - 1, 2.0
    while (counts := (boxes[:, 3:].max(axis=0) - origin) // size + 1).prod() > _MOST_BINS:
        size *= 2
    low, high = ((boxes[:, part] - origin) // size for part in np.s_[:3, 3:])
    cell, bins = np.arange(len(boxes)), np.zeros(len(boxes), np.intp)
    for axis in range(3):
        start, spans = low[cell, axis].astype(np.intp), (high - low + 1)[cell, axis].astype(np.intp)
        cell, bins = cell.repeat(spans), (bins * int(counts[axis])).repeat(spans) + ranges(start, spans)
    order = bins.argsort(kind="stable")
    # A nested skylight's cells are its own for sound, yet a point in them is in the room round it.
    room, exposed = graph.rooms.id[air.room], np.flatnonzero(graph.exposure[air.room] > 0)
    exposed = exposed[np.isin(air.room[exposed], graph.portal_rooms[~graph.portals.aperture])]
    room[exposed] = graph.rooms_at(poly.middles(polyhedra.corners(air.cells[exposed])))
    # A point right on an excluded room's face is outside it.
    excluded = graph.room_brushes.excluded[air.room]
    return CellGrid(
        bins=np.append(origin, size),
        bin_counts=counts.astype(np.intp),
        bin_first=first_of(bins[order], int(counts.prod())),
        bin_cells=cell[order],
        boxes=boxes,
        first=first_of(air.cells.owners, len(boxes)),
        planes=air.cells.values.plane - excluded[air.cells.owners, None] * (0, 0, 0, TOUCH),
        room=room,
        spacing=spacing,
        grids=grids,
        probes=probes,
    )
