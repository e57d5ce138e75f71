"""Finding the brush face that each piece of a room's boundary came from."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, flags, group_rows
from ..arrays.table import take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, bounds, grown
from ..geometry.overlay import UNCOVERED, overlay, prisms
from ..geometry.polyhedra import Faces
from ..geometry.tolerances import TOUCH
from ..level.tables import Walls, WallState
from .hollow import Hollow, Job

_REACH = 1.5 * TOUCH
_ALIKE = 0.99


def paint(job: Job, hollow: Hollow, boundary: Faces, air: Array, cell: Array) -> tuple[Walls, Array]:
    """Return walls, cut wherever their look or their brush changes, and the piece that each came from."""
    facets = job.islands.facets.values
    rank, ranked = _ranks(job)
    first_facets = job.islands.facets.starts[job.air_counts.cumsum() - job.air_counts]
    likeliest = np.where(boundary.tag >= 0, boundary.tag, first_facets[air])

    bare = np.flatnonzero(boundary.tag < 0)
    boxes = grown(bounds(boundary.polygon[bare]), _REACH), bounds(facets.polygon[hollow.source_facet])
    piece, source = aabb_overlaps(*boxes, air[bare], hollow.source_air)
    piece, facet = bare[piece], hollow.source_facet[source]
    planes = take(facets.plane, facet)
    alike = np.abs(poly.dot(take(boundary.plane, piece)[:, :3], planes[:, :3])) > _ALIKE
    # The step between two nearly level faces lies on no facet, and takes after any that is near.
    likeliest[piece] = facet
    piece, facet, planes = piece[alike], facet[alike], take(planes, alike)
    low, high = poly.distance_ranges(boundary.polygon, piece, planes)
    on = (low < _REACH) & (high > -_REACH)
    nearest = best_of_groups(piece, -np.maximum(-low, high))
    likeliest[piece[nearest]] = facet[nearest]

    contested = on & flags(piece[on & (rank[facet] != rank[likeliest[piece]])], len(boundary))[piece]
    piece, facet = piece[contested], facet[contested]
    regions = prisms(facets.polygon[facet], take(facets.plane, facet), _REACH)
    pieces, origin, best = overlay(boundary.polygon, piece, regions, rank[facet])
    facet = ranked[np.where(best == UNCOVERED, rank[likeliest[origin]], best)]
    walls = Walls(
        plane=take(boundary.plane, origin),
        polygon=pieces,
        cell=cell[origin],
        state=np.full(len(origin), WallState.SHOWN, np.int8),
        source=job.islands.brush[job.islands.facets.owners[facet]],
        material=facets.material[facet],
        uv_map=facets.uv_map[facet],
    )
    return walls, origin


def _ranks(job: Job) -> tuple[Array, Array]:
    """Number facets so that those which look alike share a number, and the lower shows. Also return one of each.

    Air shows before solids, and a solid of a higher order before the rest. Then the job's own order decides, which
    names and the order of creation have no part in.
    """
    facets, island = job.islands.facets.values, job.islands.facets.owners
    own_uvs = facets.uv_map.counts * (np.arange(len(facets)) + 1)
    return group_rows(island >= job.air_counts.sum(), -job.order[island], island, facets.material, own_uvs)
