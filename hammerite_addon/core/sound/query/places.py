"""From a point to the places whose values it blends."""

from dataclasses import dataclass

import numpy as np

from ...arrays.indexing import Array, best_of_runs, owners_of, ranges, run_heads
from ..baked import SNAP, CellGrid, Places, voxel_slots


@dataclass(frozen=True, eq=False)
class Blend:
    """Entries in the order of their points. A point that hears nothing has none."""

    point: Array
    place: Array
    nearness: Array
    """1 in the place's own lump or at its door, and falling to 0 at the reach of the borders on the way."""
    weight: Array
    """The weights of a point add up to 1."""


def entries(first: Array, rows: Array) -> tuple[Array, Array]:
    """For each entry of these rows: its position in ``rows``, and its index."""
    starts = first.take(rows)
    counts = first.take(rows + 1) - starts
    return owners_of(counts), ranges(starts, counts)


def locate(cells: CellGrid, points: Array) -> tuple[Array, Array]:
    """Each point's room id, or 0 deep in solid, and its probe, or -1 there and in an excluded room."""
    rooms, probes = np.zeros(len(points), np.intp), np.full(len(points), -1)
    x, y, z = ((points - cells.bins[:3]) / cells.bins[3]).clip(0, cells.bin_counts - 1).astype(np.intp).T
    point, entry = entries(cells.bin_first, (x * cells.bin_counts[1] + y) * cells.bin_counts[2] + z)
    cell = cells.bin_cells.take(entry)
    near = (_gaps(cells.boxes.take(cell, axis=0), points.take(point, axis=0)) == 0).nonzero()[0]
    if not len(near):
        return rooms, probes
    point, cell = point.take(near), cell.take(near)
    pair, plane = entries(cells.first, cell)
    planes = cells.planes.take(plane, axis=0)
    depths = planes[:, 3] - np.einsum("ij,ij->i", planes[:, :3], points.take(point.take(pair), axis=0))
    depths = np.minimum.reduceat(depths, run_heads(pair).nonzero()[0])
    counts = np.bincount(point)
    best = best_of_runs(depths, counts[counts > 0])
    best = best[depths.take(best) >= -SNAP]
    point, cell = point.take(best), cell.take(best)
    voxels = np.floor(points.take(point, axis=0) / cells.spacing.take(cell)[:, None])
    rooms[point] = cells.room.take(cell)
    probes[point] = cells.probes.take(voxel_slots(cells.grids.take(cell, axis=0), voxels))
    return rooms, probes


def blend(places: Places, points: Array, probes: Array) -> Blend:
    """A neighbour is as near as the furthest border on the best way to it. That changes smoothly on any walk."""
    count = len(places.points)
    point = (probes >= 0).nonzero()[0]
    place, nearness = probes.take(point), np.ones(len(point))
    keys, known = point * count + place, nearness
    while len(point):
        row, link = entries(places.first, place)
        point, place, border = point.take(row), places.neighbour.take(link), places.border.take(link)
        gaps = _gaps(places.border_boxes.take(border, axis=0), points.take(point, axis=0))
        if len(door := (place >= places.probes).nonzero()[0]):
            slabs, own = places.door_slabs.take(border.take(door), axis=0), points.take(point.take(door), axis=0)
            off_plane = np.abs(np.einsum("ij,ij->i", slabs[:, :3], own) - slabs[:, 3]) - slabs[:, 4]
            gaps[door] = np.maximum(gaps.take(door), off_plane)
        nearness = np.minimum(nearness.take(row), 1 - gaps / places.border_reach.take(border))
        near = (nearness > 0).nonzero()[0]
        old = len(keys)
        keys = np.concatenate([keys, (point * count + place).take(near)])
        known = np.concatenate([known, nearness.take(near)])
        order = (keys - known / 2).argsort(kind="stable")
        order = order[run_heads(keys.take(order))]
        keys, known = keys.take(order), known.take(order)
        fresh = near.take(order[order >= old] - old)
        fresh = fresh[place.take(fresh) < places.probes]
        point, place, nearness = point.take(fresh), place.take(fresh), nearness.take(fresh)

    point, place = np.divmod(keys, count)
    weight, door = known / (2 - known), place >= places.probes
    if door.any():
        # At a door its own value takes over, which is the same on both sides when it is open.
        probe_total = np.bincount(point, weight * ~door).take(point)
        weight = np.where(door, probe_total * known**2 / (1 + 1e-6 - known**2), weight)
    return Blend(point, place, known, weight / np.bincount(point, weight).take(point))


def _gaps(boxes: Array, points: Array) -> Array:
    """The distance from each point to its box."""
    outside = np.maximum(np.maximum(boxes[:, :3] - points, points - boxes[:, 3:]), 0)
    return np.sqrt(np.einsum("ij,ij->i", outside, outside))
