"""Warnings for rooms that nearly touch."""

import numpy as np

from ..arrays.indexing import Array, among, best_of_groups, components, distinct, group_rows
from ..arrays.keys import packed_keys
from ..arrays.table import Ragged
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, grown, point_boxes
from ..geometry.tolerances import PARALLEL, ROUNDING, SLIVER, SUSPECT, TOUCH
from ..level.graph import locate
from ..level.parts import Parts
from ..level.tables import Portals, Rooms
from .facing import FacingPatches
from .findings import Code, Findings, findings


def find_gaps(rooms: Rooms, patches: FacingPatches, portals: Portals) -> Findings:
    """One finding for each stretch where two rooms' walls are apart, but only just."""
    patches = patches[~patches.touching & (patches.least_gap >= -TOUCH)]
    ids = rooms.id[patches.rooms]
    joined = among(packed_keys(*ids.T), packed_keys(*portals.rooms.T))
    level = poly.dot(patches.link.plane[:, :3], patches.far_plane[:, :3]) < -PARALLEL
    # Walls at an angle come close wherever two rooms meet, or share a corner; that is no slip.
    patches = patches[level | (~joined & (patches.least_gap > TOUCH))]
    within = Ragged(patches.far_plane + np.array([0, 0, 0, SUSPECT]), np.ones(len(patches), np.intp))
    close, rows = poly.clip(patches.link.polygon, within)
    wide = poly.widths(close) > SLIVER
    close, patches = close[wide], patches[rows[wide]]

    pair, boxes = group_rows(*patches.rooms.T)[0], bounds(close)
    stretch = components(len(close), *aabb_overlaps(grown(boxes, SUSPECT), boxes, pair, pair))
    largest = best_of_groups(stretch, poly.areas(close).round(6))
    patches, at = patches[largest], poly.centroids(close[largest])
    across = -patches.far_plane[:, :3] * poly.signed_distances(at, patches.far_plane)[:, None]
    # The smaller room is the one to move: it is more likely the corridor than the hall.
    swap = (np.diff(rooms.volume[patches.rooms].round(4), axis=1) < 0).reshape(-1, 1)
    brushes = rooms.brush[np.where(swap, patches.rooms[:, ::-1], patches.rooms)]
    return findings(Code.ROOMS_NEARLY_TOUCH, brushes, at + across / 2, np.where(swap, -across, across))


def mute_filled_gaps(found: Findings, parts: Parts, changed_boxes: Array) -> Findings:
    """Look again at the gaps within the changed boxes, and mute those that lie in a room."""
    gaps = np.flatnonzero(found.code == Code.ROOMS_NEARLY_TOUCH)
    gaps = gaps[distinct(aabb_overlaps(point_boxes(found.position[gaps]), changed_boxes)[0])]
    if not len(gaps):
        return found
    points = found.position[gaps]
    rows = distinct(aabb_overlaps(point_boxes(points), parts.box)[1])
    cells = parts.cells[rows[parts.room[rows] > 0]].values
    cell = locate(cells, bounds(polyhedra.corners(cells)), np.zeros(len(cells)), points)
    muted = found.muted.copy()
    muted[gaps] = cell >= 0
    muted[gaps[cell >= 0]] = (
        polyhedra.depths(polyhedra.planes_of(cells), cell[cell >= 0], points[cell >= 0]) > -ROUNDING
    )
    return found.having(muted=muted)
