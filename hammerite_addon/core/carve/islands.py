"""Brushes as checked, closed islands of facets."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays.indexing import Array, batches, best_of_groups, best_of_runs, flags
from ..arrays.table import Ragged, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import unions
from ..geometry.tolerances import EXACT, TOUCH
from ..level.brush import Brush
from ..level.tables import Keys
from ..problems.limits import FURTHEST_COORDINATE, MOST_FACES_IN_A_BRUSH
from ..steps import Steps
from .cavities import with_cavities
from .facets import Facets, Islands, facets_of
from .findings import Code, Findings, findings
from .soup import Soup, pour
from .topology import topology

_MOST_FACES_IN_A_CELL = 600
"""Work on a cell grows with the square of its faces, so a finer convex island is split like a concave one."""
_FACES_AT_ONCE = 20_000


class _Errors:
    """The first error of each brush. Here a brush is its position in the list being read."""

    def __init__(self, keys: Array) -> None:
        self.keys, self.bad = keys, np.zeros(len(keys), bool)
        self.found: list[Findings] = []

    def add(self, code: Code, brushes: Array, positions: Array) -> None:
        if self.found and not len(brushes):
            return
        first = best_of_groups(brushes, np.zeros(len(brushes)))
        first = first[~self.bad[brushes[first]]]
        self.bad[brushes] = True
        self.found.append(findings(code, self.keys[brushes[first]], positions[first]))


def read_islands(
    keys: Keys, brushes: Mapping[int, Brush], materials: dict[str, int]
) -> Steps[tuple[Islands, Findings]]:
    """The good islands of the brushes with these keys, and one error for each brush that has a bad one."""
    chosen, found = [brushes[key] for key in keys.tolist()], []
    for batch in batches(np.array([len(brush.mesh.face_sizes) for brush in chosen], np.intp), _FACES_AT_ONCE):
        found.append(_read(keys[batch], chosen[batch], materials))
        yield batch.stop / max(len(keys), 1)
    islands, errors = zip(*found, strict=True)
    return join(islands), join(errors)


def _read(keys: Keys, brushes: Sequence[Brush], materials: dict[str, int]) -> tuple[Islands, Findings]:
    soup, errors = pour(brushes, materials), _Errors(keys)
    origins = np.nan_to_num(soup.origins, posinf=0, neginf=0)
    shape = topology(soup, _faces_within_limits(soup, origins, errors))
    count = shape.island.max(initial=-1) + 1
    owner = np.zeros(count, np.intp)
    owner[shape.island] = soup.face_brush[shape.faces]
    errors.add(Code.OPEN_BRUSH, owner[shape.open_islands], shape.open_points)

    grouped = facets_of(soup, shape.faces, shape.island, shape.oriented)
    faceless = np.concatenate([owner[grouped.counts == 0], np.flatnonzero(~flags(owner, len(keys)))])
    errors.add(Code.FLAT_BRUSH, faceless, origins[faceless])

    good = (grouped.counts > 0) & ~flags(shape.open_islands, count)
    grouped, owner, manifold = grouped[good], owner[good], ~flags(shape.island[~shape.manifold], count)[good]
    points = Ragged(take(soup.points, shape.vertices.values), shape.vertices.counts)[good]
    centers = poly.middles(points)
    flat = _thicknesses(grouped, points) <= TOUCH
    errors.add(Code.FLAT_BRUSH, owner[flat], centers[flat])

    grouped = _facing_away_from(grouped, centers)
    convex = _are_convex(grouped, points, manifold & (grouped.counts <= _MOST_FACES_IN_A_CELL))
    boxes = unions(Ragged(grouped.values.box, grouped.counts))
    return with_cavities(Islands(keys[owner], boxes, convex, grouped)[~flat]), join(errors.found)


def _faces_within_limits(soup: Soup, origins: Array, errors: _Errors) -> Array:
    heavy = np.bincount(soup.face_brush, minlength=len(origins)) > MOST_FACES_IN_A_BRUSH
    errors.add(Code.TOO_MANY_FACES, np.flatnonzero(heavy), origins[heavy])
    used = flags(soup.faces.values, len(soup.points))
    x, y, z = np.abs(soup.points).T
    reach = np.maximum(np.maximum(x, y), z)
    broken, far = used & ~np.isfinite(reach), used & (reach > FURTHEST_COORDINATE)
    errors.add(Code.NON_FINITE_BRUSH, soup.point_brush[broken], origins[soup.point_brush[broken]])
    errors.add(Code.TOO_FAR_OUT, soup.point_brush[far], soup.points[far])
    # Without such faces, the rest of their island is open, and is left out for that.
    stray = flags(soup.faces.owners[(broken | far)[soup.faces.values]], len(soup.faces))
    return np.flatnonzero(~stray & ~heavy[soup.face_brush])


def _thicknesses(islands: Ragged[Facets], points: Ragged[Array]) -> Array:
    """Each island's extent across its largest facet."""
    largest = best_of_runs(poly.areas(islands.values.polygon), islands.counts)
    low, high = poly.distance_ranges(points, np.arange(len(islands)), islands.values.plane[largest])
    return high - low


def _facing_away_from(islands: Ragged[Facets], centers: Array) -> Ragged[Facets]:
    facets = islands.values
    inward = poly.signed_distances(centers.repeat(islands.counts, axis=0), facets.plane) > 0
    if not inward.any():
        return islands
    planes = np.where(inward[:, None], -facets.plane, facets.plane)
    polygons, winding = poly.reverse(facets.polygon, inward), np.where(inward, -facets.winding, facets.winding)
    return Ragged(facets.having(plane=planes, polygon=polygons, winding=winding), islands.counts)


def _are_convex(islands: Ragged[Facets], points: Ragged[Array], eligible: Array) -> Array:
    """Whether every point of each eligible island is behind every one of its planes."""
    convex = eligible.copy()
    # Four points from each are enough to rule out most concave islands cheaply.
    spaced = points.starts[:, None] + points.counts[:, None] * np.arange(4) // 4
    sample = Ragged(take(points.values, spaced.ravel()), np.full(len(points), 4))
    for tested, among in ((sample, islands.counts > 8), (points, True)):
        rows = np.flatnonzero((convex & among)[islands.owners])
        high = poly.distance_ranges(tested, islands.owners[rows], take(islands.values.plane, rows))[1]
        convex[islands.owners[rows[high > EXACT]]] = False
    return convex
