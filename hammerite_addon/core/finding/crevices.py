"""What the brush of a rough room does without: crevices, thin protrusions and crumbs."""

import numpy as np

from ..arrays.indexing import Array, components, owners_of, ranks_in_groups, sum_by
from ..arrays.table import join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, along_normals, bounds
from ..geometry.polyhedra import Polyhedra
from ..geometry.tolerances import TOUCH
from .fragments import WallKind, WallParts
from .leeway import ELBOW_ROOM, Leeway
from .space import Space
from .splitting import Splitter

_PROBES = 12
_PROBED_AREA, _MOST_PROBES = 1.5, 100
_SHAVINGS, _SHAVED = 6, 0.5
"""A cell goes if it has less volume than this many leeways times the surface that it adds."""
_CRUMB = 5.0
"""In cubic metres: a smaller part of a brush is dropped if it is cut off from the rest."""


def crevices(splitter: Splitter, fragments: WallParts, leeway: Leeway, chosen: Array) -> Array:
    """Flag those of the chosen cells that hold only crevices of a rough room."""
    cramped = chosen & (leeway.rooms[splitter.parents] > 0)
    if not cramped.any():
        return cramped
    worth = poly.areas(fragments.polygon) * fragments.weight
    cramped &= sum_by(fragments.cell, worth * (fragments.kind == WallKind.MOUTH), len(cramped)) < 1
    cells = np.flatnonzero(cramped)
    rows = np.flatnonzero(cramped[fragments.cell] & (fragments.kind < WallKind.OTHER))
    ranks = ranks_in_groups(fragments.cell[rows], worth[rows])
    walls, ranks = fragments[rows[ranks < _PROBES]], ranks[ranks < _PROBES]
    standoffs = 1.1 * np.append(np.maximum(walls.leeway, ELBOW_ROOM), np.full(len(walls), 1.3 * ELBOW_ROOM))
    shapes, walls, ranks = splitter.shapes(cells), join([walls, walls]), np.append(ranks, ranks + _PROBES)
    before = poly.middles(walls.polygon) - walls.plane[:, :3] * standoffs[:, None]
    inside = polyhedra.depths(polyhedra.planes_of(shapes), cells.searchsorted(walls.cell), before) > 0
    # Probes stand before the largest walls, and out in the cell. Most cells are settled by the first few.
    middles = poly.middles(polyhedra.corners(shapes))
    spread, owner = _spread_through(shapes, middles)
    cell, points = join([cells, walls.cell[inside], cells[owner]]), join([middles, before[inside], spread])
    first = join([np.ones(len(cells), bool), ranks[inside] < 2, np.zeros(len(spread), bool)])
    for now in (first, ~first):
        rows = np.flatnonzero(now & cramped[cell])
        cramped[cell[rows[leeway.are_roomy(splitter.parents[cell[rows]], points[rows])]]] = False
    return cramped


def _spread_through(cells: Polyhedra, middles: Array) -> tuple[Array, Array]:
    """Points within cells, more of them before the larger faces, and the cell of each."""
    rng, faces = np.random.default_rng(0), cells.values.polygon
    face = owners_of((poly.areas(faces) / _PROBED_AREA + 0.8).clip(max=_MOST_PROBES).astype(np.intp))
    corner, hubs = faces.starts[face] + rng.integers(faces.counts[face]), take(poly.middles(faces), face)
    rim = take(faces.values, corner) + take(poly.edge_vectors(faces), corner) * rng.random((len(face), 1))
    points = hubs + (rim - hubs) * np.sqrt(rng.random((len(face), 1)))
    return 0.9 * points + 0.1 * take(middles, cells.owners[face]), cells.owners[face]


def without_scraps(space: Space, room: Array, kept: Array, leeway: Leeway) -> Array:
    """Of the cells of all brushes, those that are still kept without crumbs, and protrusions of rough rooms."""
    # A hairline between two cells parts nothing.
    hair = polyhedra.thicknesses(space.cells)[0] < TOUCH
    shaved = _shaved(space, room, kept, hair, leeway)
    ends, wide = space.faces.cells, poly.widths(space.faces.polygon) > 2 * TOUCH
    held, thin = (np.append(each, False)[ends] for each in (shaved, hair))
    links, beside = ends[wide & held.all(axis=1)], np.flatnonzero(wide & (held & thin[:, ::-1]).any(axis=1))
    cell, boxes = ends[beside, held[beside].argmax(axis=1)], bounds(space.faces.polygon, beside)
    inner = along_normals(boxes, space.faces.plane[beside], 3 * TOUCH, 2 * TOUCH)
    one, other = aabb_overlaps(inner, boxes, room[cell], room[cell])
    part = components(len(room), np.append(links[:, 0], cell[one]), np.append(links[:, 1], cell[other]))
    volumes = space.volumes * shaved
    large = sum_by(part, volumes, 0)[part] >= np.minimum(_CRUMB, sum_by(room, volumes, 0) / 2)[room]
    return shaved & large


def _shaved(space: Space, room: Array, kept: Array, hair: Array, leeway: Leeway) -> Array:
    sides = space.sides.where((kept & (leeway.rooms[room] > 0))[space.sides.owners])
    cell, face, beyond = sides.owners, sides.values // 2, space.faces.cells.ravel()[sides.values ^ 1]
    areas, normals = space.areas[face], space.faces.plane[face, :3] * (1 - sides.values % 2 * 2)[:, None]
    kept, hair = np.append(kept, False), np.append(hair, False)
    skin = np.flatnonzero(~kept[beyond])
    outside = poly.middles(space.faces.polygon[face[skin]]) + normals[skin] * 5 * TOUCH
    neighbour = np.append(leeway.air.rooms, -1)[leeway.air.space.cells_at(outside)]
    abutting = areas[skin] * ((neighbour >= 0) & (neighbour != room[cell[skin]]))
    loose = sum_by(cell[skin], abutting, len(room)) < ELBOW_ROOM**2
    for _ in range(_SHAVINGS):
        linked = areas * (kept | hair)[beyond]
        added = sum_by(cell, areas - 2 * linked, len(room))
        # A cell with links on opposite sides is a way through, however thin.
        main = poly.unit(sum_by(cell, normals * linked[:, None], len(room)))
        through = sum_by(cell, linked * (poly.dot(normals, take(main, cell)) < -0.5), len(room)) > ELBOW_ROOM**2
        kept[:-1] &= ~(loose & ~through & (space.volumes < _SHAVED * leeway.rooms[room] * added))
    return kept[:-1]
