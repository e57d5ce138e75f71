"""Gathering a brush's cells into rooms, each with the links between its cells and its boundary."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, best_of_runs, components, flags, sum_by
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, grown
from ..geometry.overlay import UNCOVERED, overlay
from ..geometry.polygons import Polygons
from ..geometry.polyhedra import Faces, Polyhedra
from ..geometry.tolerances import SLIVER, TOUCH
from ..level.tables import Links, Rooms
from .hollow import BOX_SIDE, Hollow, Job
from .paint import paint


def gather_rooms(job: Job, hollow: Hollow, keys: Array) -> Rooms:
    """The rooms of the air brushes with these keys. They have no ids yet, and their walls are whole boundaries."""
    cells, faces = hollow.cells, hollow.cells.values
    face_areas = poly.areas(faces.polygon)
    volumes = polyhedra.volumes(cells, face_areas)
    patches, touching = _contacts(faces)
    neighbours, patch_areas, wide = cells.owners[touching], poly.areas(patches), poly.widths(patches) > SLIVER
    surfaces = sum_by(cells.owners, face_areas, len(cells))
    room = _label(volumes, surfaces, neighbours, patch_areas, wide)

    count = room.max(initial=-1) + 1
    members = Ragged.grouped(np.flatnonzero(room >= 0), room[room >= 0], count)
    place = np.zeros(len(cells), np.intp)
    place[members.values] = np.arange(len(members.values)) - members.starts[members.owners]
    inner = (room[neighbours[:, 0]] == room[neighbours[:, 1]]) & (room[neighbours[:, 0]] >= 0)
    passable = inner & (poly.widths(patches) > 10 * poly.ON_PLANE)
    links = Links(place[neighbours[passable]], take(faces.plane, touching[passable, 0]), patches[passable])

    real = (room[cells.owners] >= 0) & (face_areas > 0)
    boundary, face = _boundary(faces, face_areas * real, patches[inner], patch_areas[inner], touching[inner])
    cell = cells.owners[face]
    walls, origin = paint(job, hollow, boundary, hollow.air[cell], place[cell])

    shapes: Polyhedra = cells[members.values]
    corners = polyhedra.corners(shapes)
    largest = best_of_runs(volumes[members.values].round(6), members.counts)
    return Rooms(
        id=np.zeros(count, np.int64),
        brush=keys[hollow.air[members.values[members.starts]]],
        volume=sum_by(members.owners, volumes[members.values], count),
        center=poly.middles(corners[largest]),
        box=bounds(poly.points_by_row(corners, members)),
        open_to_sky=np.zeros(count, bool),
        revision=np.zeros(count, np.int64),
        cells=Ragged(shapes, members.counts),
        links=Ragged.grouped(links, room[neighbours[passable, 0]], count),
        walls=Ragged.grouped(walls, room[cell[origin]], count),
    )


def _contacts(faces: Faces) -> tuple[Polygons, Array]:
    """Where cells of one brush touch: the patches, and their two faces. That is always across one split."""
    rows = np.flatnonzero(faces.tag < BOX_SIDE)
    _, first, split = np.unique(faces.tag[rows], return_index=True, return_inverse=True)
    normals = take(faces.plane, rows)[:, :3]
    ahead = poly.dot(normals, take(normals, first[split])) > 0
    polygons = faces.polygon[rows]
    # Boxes that merely touch along an edge are left out by their depth, so give them some across the plane.
    boxes = grown(bounds(polygons), -poly.ON_PLANE) + np.abs(np.tile(normals, 2)) * ([-TOUCH] * 3 + [TOUCH] * 3)
    one, other = aabb_overlaps(boxes[ahead], boxes[~ahead], split[ahead], split[~ahead])
    one, other = np.flatnonzero(ahead)[one], np.flatnonzero(~ahead)[other]
    patches, pairs = poly.clip(polygons[one], poly.edge_planes(polygons, normals)[other])
    return patches, np.stack([rows[one[pairs]], rows[other[pairs]]], axis=1)


def _label(volumes: Array, surfaces: Array, neighbours: Array, areas: Array, wide: Array) -> Array:
    """Each cell's room, or -1. Only wide patches connect, and a sliver by itself is no room."""
    part = components(len(volumes), *neighbours[wide].T)
    outside = surfaces - sum_by(neighbours[wide].ravel(), areas[wide].repeat(2), len(volumes))
    real = sum_by(part, volumes, len(part)) > sum_by(part, outside, len(part)) * TOUCH / 4
    room = np.where(real, real.cumsum() - 1, -1)[part]
    # A sliver in the midst of a room belongs to it, or it would leave a speck of solid there.
    sliver, host = np.concatenate([neighbours, neighbours[:, ::-1]]).T
    amid = sum_by(sliver, np.tile(areas, 2), len(volumes)) > surfaces / 4
    leaning = np.flatnonzero((room[sliver] < 0) & (room[host] >= 0) & amid[sliver])
    best = leaning[best_of_groups(sliver[leaning], np.tile(areas, 2)[leaning])]
    room[sliver[best]] = room[host[best]]
    return room


def _boundary(
    faces: Faces, areas: Array, patches: Polygons, patch_areas: Array, touching: Array
) -> tuple[Faces, Array]:
    """What the patches leave of the faces that have an area, and the face of each piece."""
    left = areas - sum_by(touching.ravel(), patch_areas.repeat(2), len(faces))
    rows = np.flatnonzero((left > 1e-9 * areas + 1e-12) & (areas > 0))
    is_left = flags(rows, len(faces))
    patch, side = np.nonzero(is_left[touching])
    regions = poly.edge_planes(patches[patch], faces.plane[touching[patch, 0], :3])
    targets = (is_left.cumsum() - 1)[touching[patch, side]]
    pieces, origin, ranks = overlay(faces.polygon[rows], targets, regions, np.zeros(len(patch), np.int64))
    face = rows[origin[ranks == UNCOVERED]]
    return Faces(take(faces.plane, face), pieces[ranks == UNCOVERED], faces.tag[face]), face
