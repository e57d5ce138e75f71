"""Cutting air brushes, less their solids, into convex cells.

Each air brush starts as one cell, and all cells are split together, a round at a time, along the facets that pass
through them. The level's tolerance decides only which facets count as one plane; a split itself is exact, so cells
stay convex and fit each other. An island has a *claim* on a cell for as long as its surface passes through it.
After that the cell is wholly inside or outside the island, and one point tells which.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, find, flags
from ..arrays.keys import packed_keys
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds
from ..geometry.polygons import Polygons
from ..geometry.polyhedra import Faces, Polyhedra
from ..geometry.tolerances import TOUCH
from ..steps import Steps
from .facets import Islands
from .inside import are_inside
from .knives import Fragments, choose_knives

BOX_SIDE = -1
"""A face's tag is the facet that it lies on, or this, or a lower number that it shares with the rest of its split."""
_GRAZE = 5e-5
"""A plane that reaches no deeper than this into a cell leaves it whole."""
_SLIGHT_ANGLE = 0.9
_AIR_FIRST = 100.0
"""A brush's own facets go before its solids', so that solids outside it cut nothing."""


@dataclass(frozen=True)
class Job:
    """The air brushes to hollow out, numbered from 0, and the solids near them."""

    islands: Islands
    """The air's come first, in the order of their brushes."""
    air_counts: Array
    """How many islands each air brush has."""
    order: Array
    """For each island, its brush's."""


@dataclass(frozen=True)
class Hollow:
    cells: Polyhedra
    air: Array
    """For each cell, the number of its brush."""
    source_air: Array
    source_facet: Array
    """With ``source_air``: the facets that each brush's untagged walls can lie on."""


@dataclass(frozen=True, eq=False)
class _Cells(Table):
    air: Array
    shape: Polyhedra
    within_air: Array
    before: Array
    """See ``choose_knives``."""


@dataclass(frozen=True, eq=False)
class _Claims(Table):
    cell: Array
    island: Array


def hollow_out(job: Job) -> Steps[Hollow]:
    facet_boxes = bounds(job.islands.facets.values.polygon)
    cells, boxes = _first_cells(job)
    claims, claim, facet = _first_claims(job, cells, boxes, facet_boxes)
    fragments, deep = _first_fragments(job, cells, claims, claim, facet)
    source = deep | (claims.island[claim] < job.air_counts.sum())
    source_air, source_facet = claims.cell[claim[source]], facet[source]

    wholes = fragments.polygon
    done, splits, total = [], 0, max(len(fragments), 1)
    while True:
        finished, cells, claims, fragments = _settle(job, facet_boxes, cells, claims, fragments)
        done.append(finished)
        if not len(cells):
            break
        yield 1 - min(len(fragments) / total, 1)
        tags = BOX_SIDE - 1 - splits - np.arange(len(cells))
        splits += len(cells)
        cells, claims, fragments = _split(cells, claims, fragments, wholes, tags)
    result = join(done)
    return Hollow(result.shape, result.air, source_air, source_facet)


def _first_cells(job: Job) -> tuple[_Cells, Array]:
    """A convex brush is its own first cell; any other starts from its bounding box."""
    islands, air = job.islands, Ragged(job.islands.box[: job.air_counts.sum()], job.air_counts)
    boxes = np.concatenate([poly.lowest(air.values[:, :3], air), poly.highest(air.values[:, 3:], air)], axis=1)
    convex = (air.counts == 1) & islands.convex[air.starts]
    rows = islands.facets.expand(air.starts[convex])[1]
    facets = islands.facets.values
    own = Ragged(Faces(take(facets.plane, rows), facets.polygon[rows], rows), islands.facets.counts[air.starts[convex]])
    shapes = join([own, polyhedra.from_boxes(boxes[~convex], BOX_SIDE)])
    order = np.concatenate([np.flatnonzero(convex), np.flatnonzero(~convex)]).argsort()
    return _Cells(np.arange(len(air)), shapes[order], convex, np.full(len(air), np.inf)), boxes


def _first_claims(job: Job, cells: _Cells, boxes: Array, facet_boxes: Array) -> tuple[_Claims, Array, Array]:
    """Return the claims, and the claim and facet of each facet that may pass through a cell."""
    islands, first_solid = job.islands, job.air_counts.sum()
    island_air = np.arange(len(cells)).repeat(job.air_counts)
    own = np.flatnonzero(~cells.within_air[island_air])
    own_claim, own_facet = islands.facets.expand(own)

    air, solid = aabb_overlaps(boxes, islands.box[first_solid:], depth=TOUCH)
    solid += first_solid
    fills = job.order[solid] >= job.order[island_air.searchsorted(air)]
    air, solid = air[fills], solid[fills]
    first_facet = islands.facets.counts[:first_solid].sum()
    filled = np.unique(air)
    near_air, facet = aabb_overlaps(boxes[filled], facet_boxes[first_facet:], depth=TOUCH)
    facet += first_facet
    claim = find(packed_keys(air, solid), packed_keys(filled[near_air], islands.facets.owners[facet]))
    claims = _Claims(join([island_air[own], air]), join([own, solid]))
    return claims, join([own_claim, claim[claim >= 0] + len(own)]), join([own_facet, facet[claim >= 0]])


def _first_fragments(job: Job, cells: _Cells, claims: _Claims, claim: Array, facet: Array) -> tuple[Fragments, Array]:
    """Clip the facets to their cells. Also return which of them reach deeper in than the tolerance."""
    facets = job.islands.facets.values
    polygons, planes = facets.polygon[facet], polyhedra.planes_of(cells.shape)[claims.cell[claim]]
    deep = poly.clip(polygons, Ragged(planes.values - (0, 0, 0, TOUCH), planes.counts))[1]
    polygons, rows = poly.clip(polygons[deep], planes[deep])
    deep = deep[rows]
    weights = poly.areas(polygons) * np.where(claims.island[claim[deep]] < job.air_counts.sum(), _AIR_FIRST, 1)
    planes_of_facets = take(facets.plane, facet[deep])
    return Fragments(claim[deep], np.arange(len(deep)), planes_of_facets, polygons, weights), flags(deep, len(claim))


def _settle(
    job: Job, facet_boxes: Array, cells: _Cells, claims: _Claims, fragments: Fragments
) -> tuple[_Cells, _Cells, _Claims, Fragments]:
    """Decide the claims that have no fragments left. Return the finished cells of air, and all that goes on."""
    undecided, solid = flags(fragments.claim, len(claims)), claims.island >= job.air_counts.sum()
    due = np.flatnonzero(~undecided)
    centers = take(poly.middles(polyhedra.corners(cells.shape)), claims.cell[due])
    holds = flags(due[are_inside(job.islands, facet_boxes, claims.island[due], centers)], len(claims))
    within_air = cells.within_air | flags(claims.cell[holds & ~solid], len(cells))
    alive = within_air | flags(claims.cell[undecided & ~solid], len(cells))
    alive[claims.cell[holds & solid]] = False
    undecided &= alive[claims.cell] & (solid | ~within_air[claims.cell])
    busy = flags(claims.cell[undecided], len(cells))

    kept = np.flatnonzero(undecided[fragments.claim])
    fragments = fragments[kept[claims.cell[fragments.claim[kept]].argsort(kind="stable")]]
    return (
        cells[alive & ~busy],
        cells.having(within_air=within_air)[busy],
        _Claims((busy.cumsum() - 1)[claims.cell[undecided]], claims.island[undecided]),
        fragments.having(claim=(undecided.cumsum() - 1)[fragments.claim]),
    )


def _split(
    cells: _Cells, claims: _Claims, fragments: Fragments, wholes: Polygons, tags: Array
) -> tuple[_Cells, _Claims, Fragments]:
    """Split each cell in two, and share out its claims and fragments. Those that lie in the plane are used up."""
    cell = claims.cell[fragments.claim]
    knives, before = choose_knives(fragments, cell, cells.before)
    low, high = poly.distance_ranges(polyhedra.corners(cells.shape), np.arange(len(cells)), knives)
    # A plane that only grazes its cell leaves it whole, on the side where it is; call that side behind.
    cut = (low < -_GRAZE) & (high > _GRAZE)
    knives[~cut & (low + high > 0)] *= -1
    parents = np.concatenate([np.flatnonzero(~cut), np.flatnonzero(cut), np.flatnonzero(cut)])
    shapes = join([cells.shape[~cut], *polyhedra.split(cells.shape[cut], knives[cut], tags[cut])])
    halves = _Cells(cells.air[parents], shapes, cells.within_air[parents], before[parents])
    back_cell, front_cell = parents[: len(cells)].argsort(), len(cells) + cut.cumsum() - 1

    doubled = cut[claims.cell]
    front_claim = (len(claims) + doubled.cumsum() - 1)[fragments.claim]
    shared_out = _Claims(
        join([back_cell[claims.cell], front_cell[claims.cell[doubled]]]), join([claims.island, claims.island[doubled]])
    )

    behind, in_front = _sides(fragments, wholes, take(knives, cell))
    in_front &= cut[cell]
    both, whole = np.flatnonzero(behind & in_front), np.flatnonzero(behind != in_front)
    rows, polygons = np.concatenate([whole, both, both]), fragments.polygon
    parts = Fragments(
        join([np.where(behind, fragments.claim, front_claim)[whole], fragments.claim[both], front_claim[both]]),
        fragments.whole[rows],
        take(fragments.plane, rows),
        join([polygons[whole], *poly.split(polygons[both], take(knives, cell[both]))]),
        fragments.weight[rows],
    )
    return halves, shared_out, parts


def _sides(fragments: Fragments, wholes: Polygons, knives: Array) -> tuple[Array, Array]:
    """Whether each fragment reaches behind its knife, and whether in front."""
    polygons = fragments.polygon
    height = poly.signed_distances(polygons.values, knives.repeat(polygons.counts, axis=0))
    low, high = poly.lowest(height, polygons), poly.highest(height, polygons)
    # A facet that crosses the plane at a slight angle is close to it for a stretch, yet does not lie in it.
    close = np.flatnonzero(((-low > _GRAZE) & (-low <= TOUCH)) | ((high > _GRAZE) & (high <= TOUCH)))
    close = close[np.abs(poly.dot(fragments.plane[close, :3], knives[close, :3])) > _SLIGHT_ANGLE]
    margin = np.full(len(low), TOUCH)
    if len(close):
        whole_low, whole_high = poly.distance_ranges(wholes, fragments.whole[close], knives[close])
        margin[close[np.maximum(-whole_low, whole_high) > TOUCH]] = _GRAZE
    return low < -margin, high > margin
