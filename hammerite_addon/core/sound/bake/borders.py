"""Where places meet. A border is all the gates between two probes' lumps, or all those of one barrier."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays.indexing import Array, best_of_groups, components, find, group_rows, matches, sum_by
from ...arrays.keys import edge_keys
from ...arrays.table import take
from ...geometry import polygons as poly
from ...geometry.boxes import aabb_overlaps, bounds, grown
from ...geometry.tolerances import TOUCH
from ...level.doors import Leaves
from ...level.graph import Graph
from ...steps import Steps
from ..baked import Places, first_of
from ..query.doors import close_to_sides
from .air import Air, Gates
from .merging import group_boxes
from .positions import central

_LARGEST_DOORWAY = 4.0
"""In square metres."""
_FILLED = 0.6
"""An opening that fills less of its box than this is too far from it in shape."""


@dataclass(frozen=True, eq=False)
class Borders:
    of_gate: Array
    """The border that each gate is part of, or -1."""
    area: Array
    ends: Array
    """The two places of each."""
    between_spaces: Array
    """Whether it is a door, or leads from one space to another."""
    via: Array
    """The border that routes through each are bent by: itself, or the whole opening that it is part of."""
    is_doorway: Array
    """For each ``via``."""


def linked_places(
    graph: Graph, air: Air, leaves: Leaves, probe: Array, points: Array, fragment: Array, space: Array, spacing: Array
) -> Steps[tuple[Places, Borders, Array]]:
    """The probes and the sides of doors, what joins them, and a fragment that holds the point of each.

    ``probe`` and ``spacing`` are for each fragment, and the other arrays for each probe.
    """
    gates, areas = air.gates, poly.areas(air.gates.polygon)
    open_gates = (probe[gates.cells] >= 0).all(axis=1)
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
    yield 0.5

    sides = count + np.column_stack([gates.side[doors], gates.side[doors] ^ 1]).ravel()
    links = np.column_stack([ends[plain[first]], barriers + np.arange(len(first))])
    links = np.concatenate([links, np.column_stack([ends[doors].ravel(), sides, border[doors].repeat(2)])])
    links = np.concatenate([links, links[:, [1, 0, 2]]])
    place, neighbour, crossed = links[group_rows(*links.T)[1]].T
    border_places = np.concatenate([count + np.arange(2 * barriers).reshape(-1, 2), ends[plain[first]]])
    boxes = group_boxes(bounds(gates.polygon[used]), border[used], total)
    exposure = graph.exposure[air.room[fragment]]
    border_portal, largest = np.zeros(total, np.intp), used[best_of_groups(border[used], areas[used])]
    border_portal[border[largest]] = np.append(graph.portals.id, 0)[gates.portal[largest]]
    spaces = np.append(space, -1 - np.arange(2 * barriers))[border_places]
    between_spaces = spaces[:, 0] != spaces[:, 1]
    via, parts = _openings(boxes, border_area, spaces, between_spaces & (spaces[:, 0] >= 0))
    # The whole openings follow the other borders. No place is linked by them.
    opening, count_of_openings = via[parts] - total, via.max(initial=total - 1) + 1 - total
    areas = sum_by(opening, border_area[parts], count_of_openings)
    middles = sum_by(opening, border_points[parts] * border_area[parts, None], count_of_openings) / areas[:, None]
    largest = np.append(np.arange(total), parts[best_of_groups(opening, border_area[parts])])
    is_doorway = between_spaces[largest] & (np.append(border_area, areas) < _LARGEST_DOORWAY)
    hung = leaves.layer >= 0
    places = Places(
        points=np.concatenate([points, border_points[:barriers].repeat(2, axis=0)]),
        exposure=exposure,
        first=first_of(place, len(fragment)),
        neighbour=neighbour,
        border=crossed,
        border_boxes=np.concatenate([boxes, group_boxes(boxes[parts], opening, count_of_openings)]),
        border_points=np.concatenate([border_points, middles]),
        border_reach=_reaches(border_area, border_places, spacing[fragment])[largest],
        border_portal=border_portal[largest],
        door_slabs=_slabs(gates[doors], border_points[:barriers]),
        side_area=border_area[:barriers].repeat(2),
        side_floor=np.zeros(2 * barriers),
        door_layer=leaves.layer,
        door_share=leaves.share,
        layer_barrier=leaves.barrier[hung][group_rows(leaves.layer[hung])[1]],
    )
    borders = Borders(border, border_area, border_places, between_spaces, via, is_doorway)
    return replace(places, side_floor=_side_floors(places)), borders, fragment


def _openings(boxes: Array, areas: Array, spaces: Array, parting: Array) -> tuple[Array, Array]:
    """Each border's ``via``, and the borders that are only part of an opening.

    The grid often cuts a doorway into several borders. Bent by just one, a sound in plain view would be in shadow.
    """
    rows = np.flatnonzero(parting)
    own, pair = grown(boxes[rows], TOUCH), group_rows(*np.sort(spaces[rows], axis=1).T)[0]
    opening = components(len(rows), *aabb_overlaps(own, own, pair, pair))
    whole = group_boxes(boxes[rows], opening, opening.max(initial=-1) + 1)
    x, y, z = (whole[:, 3:] - whole[:, :3]).T
    fills_box = sum_by(opening, areas[rows], len(whole)) > _FILLED * np.hypot(x, y) * np.maximum(z, np.minimum(x, y))
    joined = (fills_box & (np.bincount(opening) > 1))[opening]
    via = np.arange(len(boxes))
    via[rows[joined]] = len(boxes) + np.unique(opening[joined], return_inverse=True)[1]
    return via, rows[joined]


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


def _side_floors(places: Places) -> Array:
    """The least weather on each side of a door: that of open air close by, faded over the gap."""
    floors = places.exposure[places.probes :].copy()
    side, place, faded = close_to_sides(places)
    np.maximum.at(floors, side, places.exposure[place] * faded * (place < places.probes))
    return floors
