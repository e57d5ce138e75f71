"""The outlines of apertures, without the seams between their convex pieces."""

from collections import defaultdict

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import Ragged, join, take
from ..geometry import polygons as poly
from ..geometry.polygons import Polygons
from ..geometry.stitch import following, loose_edges, stitch
from ..geometry.tolerances import STRAIGHT, TOUCH
from .tables import Portals


def outlines(portals: Portals) -> Ragged[Polygons]:
    """Each portal's loops: the outer one, anticlockwise about its normal, then a clockwise one for each hole.

    Loops may be concave. An overlap has none.
    """
    links = portals.links
    alone = (links.counts == 1)[links.owners]
    seamed, owners = rims(links.values.polygon[~alone], links.owners[~alone])
    loops, owners = join([links.values.polygon[alone], seamed]), join([links.owners[alone], owners])
    loops = _corners_only(loops)
    order = np.lexsort((-poly.dot(poly.area_vectors(loops), take(portals.normal, owners)), owners))
    return Ragged(loops[order], np.bincount(owners, minlength=len(portals)))


def rims(pieces: Polygons, group: Array) -> tuple[Polygons, Array]:
    """The loops round each group of pieces, and each loop's group."""
    vertices, rings = stitch(pieces, group, TOUCH)
    loose = loose_edges(rings)
    onward = defaultdict(list)
    edges = rings.values[loose].tolist(), following(rings)[loose].tolist(), group[rings.owners[loose]].tolist()
    for start, end, owner in zip(*edges, strict=True):
        onward[start].append((end, owner))
    walked: list[int] = []
    counts, owners = [], []
    for vertex in list(onward):
        begun = len(walked)
        while onward[vertex]:
            walked.append(vertex)
            vertex, owner = onward[vertex].pop()
        if len(walked) - begun >= 3:
            counts.append(len(walked) - begun)
            owners.append(owner)
        else:
            del walked[begun:]
    return Ragged(take(vertices, np.array(walked, np.intp)), np.array(counts, np.intp)), np.array(owners, np.intp)


def _corners_only(loops: Polygons) -> Polygons:
    leaving, after = poly.unit(poly.edge_vectors(loops)), poly.successors(loops)
    corner = np.empty(len(after), bool)
    corner[after] = poly.norm(leaving - take(leaving, after)) > STRAIGHT
    return loops.where(corner | (np.bincount(loops.owners[corner], minlength=len(loops)) < 3)[loops.owners])
