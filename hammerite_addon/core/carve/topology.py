"""Which faces of a mesh hang together, and whether they close."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, components, flags, group_rows, places, run_heads
from ..arrays.keys import edge_keys
from ..arrays.table import Ragged, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, bounds
from ..geometry.stitch import welded, with_junctions
from ..geometry.tolerances import CRACK, SAME_PLACE
from .soup import Soup


@dataclass(frozen=True)
class Topology:
    faces: Array
    """The faces of the soup that bound the brushes."""
    island: Array
    """For each of those, its island. Islands are numbered in the order of their brushes."""
    manifold: Array
    """For each of those, whether exactly two faces meet at each of its edges."""
    oriented: Array
    """For each of those, whether all faces of its island face out, or all in."""
    vertices: Ragged[RowNumbers]
    """Of each island."""
    open_islands: Array
    open_points: Array
    """With ``open_islands``: the middle of each edge at which an island is open."""


def topology(soup: Soup, faces: Array) -> Topology:
    rings = soup.faces if len(faces) == len(soup.faces) else soup.faces[faces]
    edges, sharing, order = _edges(rings)
    # Imported meshes come split at every seam, and a face may end along the edge of a larger one.
    for mend, reach in ((welded, SAME_PLACE), (with_junctions, SAME_PLACE), (welded, CRACK), (with_junctions, CRACK)):
        if (sharing == 1).any():
            rings = mend(rings, soup.points, soup.point_brush, reach, np.flatnonzero(sharing == 1))
            edges, sharing, order = _edges(rings)
    if (sharing & 1 == 1).any():
        outer = ~_partitions(soup, rings, sharing, soup.face_brush[faces])
        faces, rings = faces[outer], rings[outer]
        edges, sharing, order = _edges(rings)
    island = _islands(rings, edges, sharing, order)
    loose = np.flatnonzero(sharing & 1 == 1)
    own = group_rows(edges[loose], island[rings.owners[loose]])[0]
    loose = loose[np.bincount(own)[own] % 2 == 1]
    start, end = rings.values, rings.values[poly.successors(rings)]
    manifold = ~flags(rings.owners[sharing != 2], len(rings))
    opposed = np.bincount(edges, np.sign(end - start))[edges] == 0
    oriented = ~flags(island[rings.owners[~opposed]], len(rings))[island]
    middles = (soup.points[start[loose]] + soup.points[end[loose]]) / 2
    return Topology(
        faces,
        island,
        manifold,
        oriented,
        _vertices(rings, island, len(soup.points)),
        island[rings.owners[loose]],
        middles,
    )


def islands_of(rings: Ragged[Array]) -> Array:
    """Each face's island, in a mesh that needs no mending."""
    return _islands(rings, *_edges(rings))


def _edges(rings: Ragged[Array]) -> tuple[Array, Array, RowNumbers]:
    """For the edge that leaves each corner: its number, and how many faces have it, or 0 if it has no length.

    Also return the corners in the order of their edges.
    """
    start, end = rings.values, rings.values.take(poly.successors(rings))
    keys = edge_keys(start, end)
    order, edges = keys.argsort(kind="stable"), np.empty(len(keys), np.intp)
    edges[order] = places(run_heads(keys.take(order)))
    return edges, np.bincount(edges).take(edges) * (start != end), order


def _islands(rings: Ragged[Array], edges: Array, sharing: Array, order: RowNumbers) -> Array:
    """Each face's island. Bodies that are closed by themselves stay apart, though merging has given them an edge."""

    def joined_at(chosen: Mask) -> Array:
        corners = order.compress(chosen.take(order))
        later, face = (~run_heads(edges.take(corners))).nonzero()[0], rings.owners.take(corners)
        return components(len(rings), face.take(later), face.take(later - 1))

    pieces, crowded = joined_at(sharing == 2), (sharing > 2).nonzero()[0]
    if not len(crowded):
        return pieces
    meeting = group_rows(edges[crowded], pieces[rings.owners[crowded]])[0]
    return joined_at((sharing == 2) | flags(crowded[np.bincount(meeting)[meeting] % 2 == 1], len(edges)))


def _vertices(rings: Ragged[Array], island: Array, count: int) -> Ragged[RowNumbers]:
    of_corner, of_vertex = island.take(rings.owners), np.full(count, -1, np.intp)
    of_vertex[rings.values] = of_corner
    used, again = (of_vertex >= 0).nonzero()[0], of_vertex.take(rings.values) != of_corner
    owners = join([of_vertex[used], of_corner[again]])
    return Ragged.grouped(join([used, rings.values[again]]), owners, island.max(initial=-1) + 1)


def _partitions(soup: Soup, rings: Ragged[Array], sharing: Array, brushes: Array) -> Array:
    """The faces that merging leaves between the parts of one body, as an Array with Merge does.

    Such a face meets at least two others at each edge, and looks at more of the brush from both of its sides.
    """
    polygons = Ragged(take(soup.points, rings.values), rings.counts)
    odd = flags(brushes[rings.owners[sharing & 1 == 1]], len(soup.own_uvs))
    suspects = np.flatnonzero((poly.lowest(sharing, rings) > 2) & odd[brushes])
    planes = poly.planes_through(poly.middles(polygons), poly.unit(poly.area_vectors(polygons)))
    eyes, boxes = poly.middles(polygons[suspects]), bounds(polygons)
    enclosed = np.ones(len(suspects), bool)
    for sign in (1, -1):
        ways = sign * planes[suspects, :3]
        far = eyes + ways * np.ptp(polygons.values, axis=0).sum()
        sights = np.concatenate([np.minimum(eyes, far) - SAME_PLACE, np.maximum(eyes, far) + SAME_PLACE], axis=1)
        eye, face = aabb_overlaps(sights, boxes, brushes[suspects], brushes)
        with np.errstate(divide="ignore", invalid="ignore"):
            distance = -poly.signed_distances(eyes[eye], planes[face]) / poly.dot(ways[eye], planes[face, :3])
        ahead = np.isfinite(distance) & (distance > 100 * SAME_PLACE)
        eye, face, distance = eye[ahead], face[ahead], distance[ahead]
        sides = poly.edge_planes(polygons[face], planes[face, :3])
        beside = (
            poly.signed_distances((eyes[eye] + ways[eye] * distance[:, None])[sides.owners], sides.values) > SAME_PLACE
        )
        enclosed &= flags(eye[~flags(sides.owners[beside], len(eye))], len(suspects))
    return flags(suspects[enclosed], len(rings))
