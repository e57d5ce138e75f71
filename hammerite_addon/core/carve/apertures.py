"""Joining the patches where two rooms touch into apertures."""

import numpy as np

from ..arrays.indexing import Array, among, components, group_rows, sum_by
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, bounds, grown
from ..geometry.tolerances import PARALLEL, SLIVER, TOUCH
from ..level.tables import Links, Overlaps, Portals, Rooms
from .facing import FacingPatches
from .neighbours import couples


def find_apertures(rooms: Rooms, patches: FacingPatches, overlaps: Portals) -> Portals:
    """One aperture for each connected, flat group of touching patches. They have no ids yet."""
    # Where rooms overlap, their walls cross, and the tip of a thin wedge between two of them is no opening.
    askew = poly.dot(patches.link.plane[:, :3], patches.far_plane[:, :3]) > -PARALLEL
    askew[askew] = among(couples(rooms.id[patches.rooms[askew]]), couples(overlaps.rooms))
    patches = patches[patches.touching & ~askew]
    label = _label(patches.link, group_rows(*patches.rooms.T)[0])
    patches, label = patches[label >= 0], label[label >= 0]
    links, count = patches.link, label.max(initial=-1) + 1
    areas = poly.areas(links.polygon)
    total = sum_by(label, areas, count)
    pairs = np.zeros((count, 2), np.int64)
    pairs[label] = rooms.id[patches.rooms]
    nothing = Overlaps(np.empty((0, 2), np.intp), np.empty((0, 3)), np.empty(0))
    return Portals(
        id=np.zeros(count, np.int64),
        rooms=pairs,
        aperture=np.ones(count, bool),
        name=np.full(count, "", object),
        area=total,
        center=sum_by(label, poly.centroids(links.polygon) * areas[:, None], count) / total[:, None],
        normal=poly.unit(sum_by(label, links.plane[:, :3] * areas[:, None], count)),
        links=Ragged.grouped(links, label, count),
        overlaps=Ragged(nothing, np.zeros(count, np.intp)),
    )


def _label(links: Links, pair: Array) -> Array:
    """Each patch's aperture, or -1. Slivers connect nothing, and are kept only where they fill a seam."""
    boxes, wide = bounds(links.polygon), poly.widths(links.polygon) > SLIVER
    one, other = _neighbours(links, boxes, pair, wide)
    firm = wide[one]
    number = wide.cumsum() - 1
    label = np.full(len(links), -1)
    label[wide] = components(wide.sum(), number[one[firm]], number[other[firm]])
    sliver, host = one[~firm], label[other[~firm]]
    if len(sliver):
        corners = Ragged.grouped(boxes[wide].reshape(-1, 3), label[wide].repeat(2), label.max() + 1)
        outer = grown(bounds(corners), 2 * TOUCH)[host]
        within = (boxes[sliver, :3] >= outer[:, :3]).all(axis=1) & (boxes[sliver, 3:] <= outer[:, 3:]).all(axis=1)
        label[sliver[within]] = host[within]
    return label


def _neighbours(links: Links, boxes: Array, pair: Array, wide: Array) -> tuple[Array, Array]:
    """The patches that lie in one plane with a wide patch and share a length of edge with it, and that patch."""
    one, other = aabb_overlaps(grown(boxes, TOUCH), boxes, pair, pair)
    level = poly.dot(take(links.plane, one)[:, :3], take(links.plane, other)[:, :3]) > PARALLEL
    wanted = level & wide[other] & ((one < other) | ~wide[one])
    one, other = one[wanted], other[wanted]
    in_plane = np.maximum(_stray(links, one, other), _stray(links, other, one)) <= TOUCH
    one, other = one[in_plane], other[in_plane]

    sides = poly.edge_planes(links.polygon[other], links.plane[other, :3])
    seams, rows = poly.clip(links.polygon[one], Ragged(sides.values + np.array([0, 0, 0, TOUCH]), sides.counts))
    one, other = one[rows], other[rows]
    # A sharp corner's sides, moved out, meet far beyond it; its box does not reach so far.
    seam = bounds(seams)
    near = grown(boxes[other], TOUCH)
    lengths = poly.norm((np.minimum(seam[:, 3:], near[:, 3:]) - np.maximum(seam[:, :3], near[:, :3])).clip(0))
    sizes = poly.norm(boxes[:, 3:] - boxes[:, :3])
    shared = ~wide[one] | (lengths > np.minimum(4 * TOUCH, np.minimum(sizes[one], sizes[other]) / 2))
    return one[shared], other[shared]


def _stray(links: Links, rows: Array, others: Array) -> Array:
    """How far each listed patch strays from the plane of the other."""
    low, high = poly.distance_ranges(links.polygon, rows, take(links.plane, others))
    return np.maximum(-low, high)
