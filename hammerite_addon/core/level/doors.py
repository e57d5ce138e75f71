"""Which opening each door is in, and what part of it the door shuts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays.indexing import Array, best_of_groups, group_rows, sum_by
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, grown, point_boxes
from ..geometry.polygons import Polygons
from ..geometry.tolerances import ON_PLANE, TOUCH
from ..problems.diagnostics import Diagnostic, Point
from ..problems.errors import HammeriteError
from .door_reach import STANDS_WITHIN, door_positions, door_sizes, near_apertures
from .entities import Door
from .frames import Frames, frames, seals
from .graph import Graph

_BEHIND = 0.02, 1.0
"""Doors nearer in depth than the first are side by side, and doors further apart than the second never are."""


class Leaves(Table):
    """One row for each door of a graph, however far open it is. A door in no opening has -1s and zeros."""

    opening: Array
    """A row of the graph's openings."""
    barrier: Array
    """The doors of one barrier stand on one surface, which seals their opening. Barriers are numbered from 0."""
    layer: Array
    """The doors of one layer are side by side, and cover their barrier. Layers are one behind the other."""
    share: Array
    """Of its layer's area."""
    center: Array
    axes: Array
    """(doors, 3, 3), those of its opening's frame."""
    size: Array
    """(doors, 2): the width and height of the rectangle round its part of the opening."""
    pieces: Ragged[Polygons]
    """The convex polygons that it shuts."""


def hang_doors(graph: Graph) -> Leaves:
    opening = door_openings(graph)
    hung = np.flatnonzero(opening >= 0)
    rows, number = np.unique(opening[hung], return_inverse=True)
    frame = frames(graph, rows)[number]
    places = _places(frame, door_positions(graph.entities.doors)[hung])
    layer, spans = _arranged(number, places, frame.size[:, :2], door_sizes(graph.entities.doors)[hung].prod(axis=1))

    count = layer.max(initial=-1) + 1
    middles = sum_by(layer, places, count) / np.bincount(layer)[:, None]
    own = frame[group_rows(layer)[1]]
    surfaces, depths = seals(graph, own, own.center + np.einsum("ni,nij->nj", middles, own.axes))
    pieces = _parts(surfaces[layer], frame, spans)
    areas = sum_by(pieces.owners, poly.areas(pieces.values), len(hung))
    center = np.column_stack([(spans[:, :2] + spans[:, 2:]) / 2, depths[layer]])

    def for_all(column: Array, blank: int = 0) -> Array:
        full = np.full((len(opening), *column.shape[1:]), blank, column.dtype)
        full[hung] = column
        return full

    return Leaves(
        opening=opening,
        barrier=for_all(group_rows(own.opening, depths.round(4))[0][layer], -1),
        layer=for_all(layer, -1),
        share=for_all(areas / sum_by(layer, areas, count)[layer]),
        center=for_all(frame.center + np.einsum("ni,nij->nj", center, frame.axes)),
        axes=for_all(frame.axes),
        size=for_all(spans[:, 2:] - spans[:, :2]),
        pieces=Ragged(pieces.values, for_all(pieces.counts)),
    )


def barriers(leaves: Leaves) -> Ragged[Polygons]:
    """The convex polygons of each barrier, once, however many layers stand on it."""
    hung = leaves[leaves.barrier >= 0]
    first = hung[hung.layer == hung.layer[group_rows(hung.barrier)[1]][hung.barrier]]
    return Ragged.grouped(first.pieces.values, first.barrier[first.pieces.owners], 0)


def transmissions(leaves: Leaves, passed: Array) -> Array:
    """The share of sound that each barrier passes, from the share that each door does: one number, or one a band."""
    hung = np.flatnonzero(leaves.barrier >= 0)
    layer, barrier = leaves.layer[hung], leaves.barrier[hung]
    by_layer = sum_by(layer, (passed[hung].T * leaves.share[hung]).T, 0)
    found = np.ones((barrier.max(initial=-1) + 1, *passed.shape[1:]))
    np.multiply.at(found, barrier[group_rows(layer)[1]], by_layer)
    return found


def clear_gaps(leaves: Leaves, openness: Array) -> Array:
    """For each door, the metres of width that it and the doors beside it leave open. Zero if it is shut itself."""
    hung = np.flatnonzero(leaves.layer >= 0)
    leaf, openness, gaps = leaves[hung], np.clip(openness[hung], 0, 1), np.zeros(len(leaves))
    # Leaves one above the other must all be open, so they count as the least open does.
    column, first = group_rows(leaf.layer, poly.dot(leaf.center, leaf.axes[:, 0]).round(4))
    least = np.ones(len(first))
    np.minimum.at(least, column, openness)
    gaps[hung] = sum_by(leaf.layer[first], least * leaf.size[first, 0], 0)[leaf.layer] * (least[column] > 0)
    return gaps


def door_openings(graph: Graph) -> Array:
    """For each door, the row of its opening, or -1."""
    return np.append(graph.portal_openings, -1)[door_portals(graph)] if graph.entities.doors else np.zeros(0, np.intp)


def door_portals(graph: Graph) -> Array:
    """For each door, the row of the portal that has its opening's name, or else of the nearest one; or -1."""
    doors = graph.entities.doors
    if not doors:
        return np.zeros(0, np.intp)
    named = {graph.portals.name[row]: row for row in np.flatnonzero(graph.portals.name != "").tolist()}
    found = np.array([named.get(door.portal, -1) for door in doors], np.intp)
    unnamed = [index for index, door in enumerate(doors) if not door.portal]
    if unnamed:
        found[unnamed] = portals_at(graph, door_positions(doors)[unnamed])
    return found


def portals_at(graph: Graph, points: Array) -> Array:
    """For each point, the row of the nearest portal of the opening that it stands in, or -1."""
    beside, near = near_apertures(graph.portals, points), grown(point_boxes(points), STANDS_WITHIN)
    found = [(beside.point, beside.portal, beside.distance)]

    # Anywhere in a passage is in its opening, however thick the wall. The nearest of its portals stands for it.
    passages = graph.openings.passages
    point, passage = aabb_overlaps(near, graph.rooms.box[passages.values])
    rooms = graph.rooms.cells[passages.values[passage]]
    pair = rooms.owners
    depth = polyhedra.depths(polyhedra.planes_of(rooms.values), np.arange(len(pair)), take(points, point[pair]))
    entry, member = graph.openings.portals.expand(passages.owners[passage[pair]])
    point, portal = point[pair[entry]], graph.openings.portals.values[member]
    best = best_of_groups(entry, -poly.norm(take(graph.portals.center, portal) - take(points, point)).round(6))
    found.append((point[best], portal[best], np.maximum(-depth, 0)))

    point, portal, distance = (join(column) for column in zip(*found, strict=True))
    least = np.full(len(points), np.inf)
    np.minimum.at(least, point, distance)
    # Rounding must not part two leaves that stand halfway between the ends of a doorway.
    tied = np.flatnonzero((distance <= least[point] + TOUCH) & (distance <= STANDS_WITHIN))
    best = tied[best_of_groups(point[tied], -graph.portals.id[portal[tied]])]
    rows = np.full(len(points), -1, np.intp)
    rows[point[best]] = portal[best]
    return rows


def door_places(doors: Sequence[Door]) -> list[tuple[str, Point, tuple[float, float]]]:
    """All about the doors that their leaves depend on."""
    return [(door.portal, door.position, door.size) for door in doors]


def moved_doors(doors: Sequence[Door], openness: Mapping[str, float]) -> tuple[Door, ...]:
    """All of them, the named ones with their new openness."""
    if unknown := openness.keys() - {door.name for door in doors}:
        raise HammeriteError(f'There is no door named "{min(unknown)}"')
    return tuple(replace(door, openness=openness[door.name]) if door.name in openness else door for door in doors)


def door_diagnostics(graph: Graph) -> list[Diagnostic]:
    """A warning for each door that is in no opening."""
    missing = [door for door, row in zip(graph.entities.doors, door_portals(graph), strict=True) if row < 0]
    return [Diagnostic("warning", "door-without-opening", _why(door), (door.name,), door.position) for door in missing]


def _why(door: Door) -> str:
    if door.portal:
        return f'Door "{door.name}" stops no sound: no opening is named "{door.portal}"'
    return f'Door "{door.name}" stops no sound: it names no opening and stands in none'


def _places(frames: Frames, points: Array) -> Array:
    """Right, up and through from each frame's centre. A named door that stands elsewhere counts as in the middle."""
    places = np.einsum("nij,nj->ni", frames.axes, points - frames.center)
    beyond = (np.abs(places) - frames.size / 2).max(axis=1, initial=0)
    return np.where((beyond <= STANDS_WITHIN)[:, None], places, 0)


def _arranged(opening: Array, places: Array, sizes: Array, areas: Array) -> tuple[Array, Array]:
    """Each door's layer, and ``(left, bottom, right, top)`` of its part of the frame, in proportion to its area."""
    order = np.lexsort((places[:, 2].round(4), opening))
    doors = Ragged(order, np.bincount(opening))
    rank, spans = np.zeros(len(opening), np.intp), np.hstack([-sizes, sizes]) / 2
    for row in np.flatnonzero(doors.counts > 1).tolist():
        for number, layer in enumerate(_layers(doors.row(row).tolist(), places)):
            rank[layer] = number
            # Leaves are hinged at any height, so only those right above each other share the height.
            across, up = np.ptp(places[layer, :2], axis=0)
            axis = int(across < _BEHIND[0] and up > sizes[layer[0], 1] / 4)
            in_turn = sorted(layer, key=lambda door: (places[door, axis].round(4), door))
            shares = areas[in_turn] if areas[in_turn].all() else np.ones(len(layer))
            edges = (np.append(0, shares.cumsum()) / shares.sum() - 0.5) * sizes[layer[0], axis]
            spans[in_turn, axis], spans[in_turn, axis + 2] = edges[:-1], edges[1:]
    return group_rows(opening, rank)[0], spans


def _layers(doors: list[int], places: Array) -> list[list[int]]:
    """The doors come from back to front. Sliding leaves on two tracks are side by side; a shutter is behind a pane."""
    layers = [doors[:1]]
    for door in doors[1:]:
        across, _, depth = np.abs(places[layers[-1]] - places[door]).T
        if (depth > np.clip(across / 2, *_BEHIND)).any():
            layers.append([])
        layers[-1].append(door)
    return layers


def _parts(surfaces: Ragged[Polygons], frames: Frames, spans: Array) -> Ragged[Polygons]:
    """Of each surface, the part within its span. A span has no bound on a side where it reaches the frame."""
    outward = np.concatenate([-frames.axes[:, :2], frames.axes[:, :2]], axis=1)
    reach = spans * (-1, -1, 1, 1)
    planes = np.dstack([outward, np.einsum("nij,nj->ni", outward, frames.center) + reach]).reshape(-1, 4)
    inner = reach < np.tile(frames.size[:, :2], 2) / 2 - ON_PLANE
    bounding = Ragged(planes, np.full(len(spans), 4)).where(inner.ravel())
    pieces, rows = poly.clip(surfaces.values, bounding[surfaces.owners])
    return Ragged.grouped(pieces, surfaces.owners[rows], len(spans))
