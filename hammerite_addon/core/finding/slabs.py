"""Cutting ordinary meshes out of the air, as thin solid cells.

A cell with triangles in it is cut on both sides of its main surface, and then along that surface's rims, until the
surface covers what is left: a slab. Every triangle ends up in some slab, so no wall is lost, however it was modelled.
Slabs reach a margin beyond their triangles, which closes cracks and gives walls of no thickness some. Relief and
slight curves lie within one slab, so the air has far fewer walls than the meshes have faces.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import (
    Array,
    batches,
    best_of_groups,
    best_of_runs,
    flags,
    ranks_in_groups,
    run_heads,
    starts_of,
    sum_by,
)
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, grown
from ..geometry.polygons import Polygons
from ..geometry.tolerances import PARALLEL, TOUCH
from ..steps import Steps
from .directions import SKEW, plane_keys
from .looks import Origin, look_of
from .rims import rim_planes
from .space import NO_CELL, Space, sections
from .splitting import Splitter

WIDEST_CRACK = 0.05
MARGIN = WIDEST_CRACK / 2 + TOUCH
"""Rooms on the two sides of a slab are then too far apart to be taken for a slip."""
_REACH = MARGIN - TOUCH / 5
"""A cell holds the parts of triangles that are this near."""
_GRAZE = TOUCH / 20
_RELIEF, _FLOOR_RELIEF = 0.375, 0.15
"""How far a slab's triangles may lie from its main surface. Where that is level, more might be a step."""
_KNOB = 0.6
"""Detail that fits in a box this wide is not followed."""
_FINE_CELLS = 8_000
"""As a level takes more cells than this, and one more for each square metre of large flat surfaces,
 all three lengths grow."""
_ROUGH_AREA = 6000.0
"""So they do from the start, if it has more square metres than this outside its large flat surfaces."""
_LARGE_SURFACE = 2.0
_COARSEST = 1.6
_CROWD, _MAIN_SHARE = 24, 0.15
"""A cell with a crowd of fragments, and no surface that has this share of them, is first cut through its middle."""
_OFF_CENTRE = 0.0137
"""Keeps that cut out of the middle wall of a symmetrical level, where an opening could not be cut again."""
_ALIGNED = 0.8
_STRAYS = 6
_FRAGMENTS_AT_ONCE = 60_000
_SLIGHT = 0.02
_WITNESSES = 24
"""The most fragments of one slab that have a say in how its sides look."""


class _Fragments(Table):
    """Parts of triangles. Those of one cell are together, and among them those of one plane."""

    cell: Array
    triangle: Array
    polygon: Polygons
    area: Array
    middle: Array


@dataclass(frozen=True)
class _Triangles:
    plane: Array
    flat: Array
    """The same for those that lie in one plane, whichever way they face."""
    material: Array


def without_slabs(space: Space, corners: Array, materials: Array) -> Steps[Space]:
    """The air less the slabs round these (n, 3, 3) triangles, which all have some area."""
    polygons = Ragged(corners.reshape(-1, 3), np.full(len(corners), 3))
    vectors = poly.area_vectors(polygons)
    planes, areas = poly.planes_through(corners[:, 0], poly.unit(vectors)), poly.norm(vectors)
    flat = np.unique(plane_keys(planes * np.sign(planes[:, :3] @ SKEW)[:, None]), return_inverse=True)[1]
    triangles = _Triangles(planes, flat, materials)
    rough = areas[np.bincount(flat, areas)[flat] < _LARGE_SURFACE].sum()
    yield 0.02
    waiting, splitter, slabs = [_first_fragments(space, polygons, flat)], Splitter(space), []
    held, done = np.zeros((len(space), 4)), 0.0
    while waiting:
        yield 0.05 + 0.9 * min(done / areas.sum(), 1)
        fragments = waiting.pop()
        counts = _counts(fragments.cell)
        if len(parts := batches(counts, _FRAGMENTS_AT_ONCE)) > 1:
            ends = np.append(starts_of(counts), len(fragments))
            waiting += [fragments[ends[part.start] : ends[part.stop]] for part in parts[1:]]
            fragments = fragments[: ends[parts[0].stop]]
        if not len(fragments):
            continue
        scale = np.sqrt(max(1, rough / _ROUGH_AREA, len(splitter) / (_FINE_CELLS + areas.sum() - rough)))
        cells, cuts, surfaces = _next_cuts(splitter, fragments, triangles, held, min(scale, _COARSEST))
        going = ~np.isnan(cuts[:, 0])
        moving = going.repeat(_counts(fragments.cell))
        slabs.append(_witnesses(fragments[~moving]))
        done += fragments.area[~moving].sum()
        cells, cuts, surfaces = cells[going], cuts[going], surfaces[going]
        # A fragment that is only near a cell's corner may give a cut that the cell lies wholly in front of.
        through = splitter.ranges(cells, cuts)[0] < -_GRAZE
        backs, fronts = np.where(through, cells, NO_CELL), cells.copy()
        fronts[through] = splitter.split(cells[through], cuts[through])
        # A cell that is cut across its surface holds it on both sides.
        across = np.abs(poly.dot(cuts[:, :3], surfaces[:, :3])) < _ALIGNED
        held = np.vstack([held, np.zeros((through.sum(), 4))])
        held[cells], held[fronts] = surfaces, surfaces * across[:, None]
        waiting.append(_shared_out(fragments[moving], cuts, backs, fronts))
        splitter.narrow_to(join([each.cell[run_heads(each.cell)] for each in waiting]))
    return _opened(splitter.space(), join(slabs), triangles) if slabs else space


def _counts(cells: Array) -> Array:
    return np.diff(np.append(np.flatnonzero(run_heads(cells)), len(cells)))


def _measured(cell: Array, triangle: Array, polygons: Polygons) -> _Fragments:
    return _Fragments(cell, triangle, polygons, poly.areas(polygons), poly.middles(polygons))


def _first_fragments(space: Space, polygons: Polygons, flat: Array) -> _Fragments:
    cell, triangle = aabb_overlaps(grown(space.boxes, _REACH), bounds(polygons))
    order, parts = np.lexsort((flat[triangle], cell)), []
    for block in batches(np.ones(len(order), np.intp), _FRAGMENTS_AT_ONCE):
        pairs = order[block]
        sides = polyhedra.planes_of(space.cells)[cell[pairs]]
        clipped, rows = poly.clip(polygons[triangle[pairs]], Ragged(sides.values + _REACH * np.eye(4)[3], sides.counts))
        parts.append(_measured(cell[pairs[rows]], triangle[pairs[rows]], clipped))
    return join(parts)


def _next_cuts(
    splitter: Splitter, fragments: _Fragments, triangles: _Triangles, held: Array, scale: float
) -> tuple[Array, Array, Array]:
    """The cells, a plane to cut each along or NaN for a slab, and the surface that each goes on holding, or zeros."""
    runs = Ragged(fragments.area, _counts(fragments.cell))
    cells, run = fragments.cell[runs.starts], runs.owners
    total, planes = np.add.reduceat(fragments.area, runs.starts) + 1e-12, take(triangles.plane, fragments.triangle)
    middles = sum_by(run, fragments.middle, len(cells)) / runs.counts[:, None]
    aligned = np.abs(poly.dot(planes[:, :3], take(held[cells, :3], run))) > _ALIGNED
    holds = np.add.reduceat(fragments.area * aligned, runs.starts) > 2 * _MAIN_SHARE * total
    surfaces = np.where(holds[:, None], held[cells], _main_surfaces(fragments, runs, middles, triangles, scale))

    relief = _relief(surfaces, scale)
    low, high = poly.distance_ranges(fragments.polygon, np.arange(len(run)), take(surfaces, run))
    near = (low >= -relief[run]) & (high <= relief[run])
    # What stands across the surface is cut through, and makes its slab no thicker.
    facing = np.abs(poly.dot(planes[:, :3], take(surfaces[:, :3], run)))
    along = near & (facing > 0.5)
    # Nor do a few strays, beside a surface that is mostly flat.
    off = along & (np.maximum(-low, high) > TOUCH)
    strays = np.add.reduceat(fragments.area * along * np.where(off, 1.2, -1), runs.starts) < 0
    along &= ~(off & (strays & (np.add.reduceat(off, runs.starts, dtype=np.intp) <= _STRAYS))[run])
    bottom, top = poly.lowest(np.where(along, low, np.inf), runs), poly.highest(np.where(along, high, -np.inf), runs)
    bottom, top = np.where(top < bottom, 0, [bottom, top])
    # A flat surface is fitted exactly, so that its slabs line up.
    flat = np.add.reduceat(fragments.area * along * np.where(facing > PARALLEL, 1, -1), runs.starts) > 0
    slack = np.where(flat, TOUCH / 2, relief / 3)
    under, over = splitter.ranges(cells, surfaces)
    spare = np.stack([bottom - under, over - top]) - MARGIN
    cuts = np.where((spare[1] >= spare[0])[:, None], _moved(surfaces, top + MARGIN), _moved(-surfaces, MARGIN - bottom))

    extent = bounds(poly.points_by_row(fragments.polygon, runs))
    size, share = extent[:, 3:] - extent[:, :3], np.add.reduceat(fragments.area * near, runs.starts) / total
    knob = (size.max(axis=1) < _KNOB * scale) & (runs.counts > _CROWD / 2) & (share < 0.9)
    crowded = ~holds & (runs.counts > _CROWD) & (share < _MAIN_SHARE) & (size.max(axis=1) >= _KNOB * scale)
    axis = np.eye(3)[size.argmax(axis=1)]
    # Between the crowd's middle and its box's, so that each half has less of the box.
    halfway = poly.planes_through((2 * middles + extent[:, :3] + extent[:, 3:]) / 4, axis)
    cuts[crowded] = _moved(halfway, _OFF_CENTRE)[crowded]
    cuts[knob] = _box_planes(splitter, cells[knob], extent[knob], relief[knob])
    thin = np.flatnonzero((spare.max(axis=0) <= slack) & ~crowded & ~knob)
    level = _moved(surfaces, ((bottom + top) / 2).clip(0.9 * under + 0.1 * over, 0.1 * under + 0.9 * over))[thin]
    outlines = sections(splitter.shapes(cells[thin]), level)
    cuts[thin] = rim_planes(outlines, level, Ragged(fragments.polygon, runs.counts)[thin], MARGIN, scale)

    # A wedge may run on far past its surface, where the outline does not show it.
    ended = thin[np.isnan(cuts[thin, 0])]
    cuts[ended] = _box_planes(splitter, cells[ended], extent[ended], np.full(len(ended), _KNOB))

    under, over = splitter.ranges(cells, np.nan_to_num(cuts))
    cuts[(over < _GRAZE) | ((under > -_GRAZE) & crowded)] = np.nan
    return cells, cuts, surfaces * ~(crowded | knob)[:, None]


def _relief(surfaces: Array, scale: float) -> Array:
    return np.where(np.abs(surfaces[:, 2]) > 0.95, _FLOOR_RELIEF, _RELIEF) * scale


def _moved(planes: Array, distances: Array | float) -> Array:
    return np.column_stack([planes[:, :3], planes[:, 3] + distances])


def _main_surfaces(fragments: _Fragments, runs: Ragged, middles: Array, triangles: _Triangles, scale: float) -> Array:
    """For each cell, the plane with much area near its middle. A curved or rough surface has the mean of its planes."""
    run, planes = runs.owners, take(triangles.plane, fragments.triangle)
    group = (run_heads(triangles.flat[fragments.triangle]) | run_heads(run)).cumsum() - 1
    areas, offsets = np.bincount(group, fragments.area)[group], fragments.middle - take(middles, run)
    spread = np.sqrt(np.add.reduceat(poly.dot(offsets, offsets), runs.starts) / runs.counts) + TOUCH
    best = best_of_runs(areas / (0.5 + np.abs(poly.dot(offsets, planes[:, :3])) / spread[run]), runs.counts)
    chosen = planes[best]

    facing = poly.dot(planes[:, :3], take(chosen[:, :3], run))
    near = np.abs(poly.signed_distances(fragments.middle, take(chosen, run))) < _relief(chosen, scale)[run]
    weights = fragments.area * (near & (np.abs(facing) > _ALIGNED))
    total = np.add.reduceat(weights, runs.starts) + 1e-12
    normals = poly.unit(np.add.reduceat(planes[:, :3] * (weights * np.sign(facing))[:, None], runs.starts))
    mean = poly.planes_through(
        np.add.reduceat(fragments.middle * weights[:, None], runs.starts) / total[:, None], normals
    )
    parallel = np.add.reduceat(weights * (np.abs(facing) > PARALLEL), runs.starts)
    return np.where((parallel < total / 2 - 1e-9)[:, None], mean, chosen)


def _box_planes(splitter: Splitter, cells: Array, boxes: Array, slack: Array) -> Array:
    """For each cell, the side of its box that takes most off it, or NaN if none takes more than the slack."""
    spare = (bounds(polyhedra.corners(splitter.shapes(cells))) - grown(boxes, MARGIN)) * np.repeat([-1, 1], 3)
    sides = polyhedra.from_boxes(grown(boxes, MARGIN), 0).values.plane[6 * np.arange(len(cells)) + spare.argmax(axis=1)]
    return np.where((spare.max(axis=1) > slack)[:, None], sides, np.nan)


def _shared_out(fragments: _Fragments, cuts: Array, backs: Array, fronts: Array) -> _Fragments:
    """Give each half of a cell the parts of fragments that are within reach of it."""
    run, halves = run_heads(fragments.cell).cumsum() - 1, []
    low, high = poly.distance_ranges(fragments.polygon, np.arange(len(run)), take(cuts, run))
    for sign, cells, least, most in ((1, backs[run], low, high), (-1, fronts[run], -high, -low)):
        whole = np.flatnonzero((cells != NO_CELL) & (most <= _REACH + _GRAZE))
        across = np.flatnonzero((cells != NO_CELL) & (most > _REACH + _GRAZE) & (least < _REACH - _GRAZE))
        parts = poly.split(fragments.polygon[across], _moved(sign * take(cuts, run[across]), _REACH))[0]
        both = join([fragments.having(cell=cells)[whole], _measured(cells[across], fragments.triangle[across], parts)])
        halves.append(both[np.append(whole, across).argsort(kind="stable")])
    return join(halves)


def _witnesses(fragments: _Fragments) -> _Fragments:
    return fragments[ranks_in_groups(fragments.cell, fragments.area * (1 + fragments.triangle % 7 / 7)) < _WITNESSES]


def _opened(space: Space, fragments: _Fragments, triangles: _Triangles) -> Space:
    """Take the slabs away. Each wall that this leaves looks like the nearest fragment, and best one that faces it."""
    faces, solid = space.faces, flags(fragments.cell, len(space) + 1)
    rows = np.flatnonzero(~space.is_wall & (solid[faces.cells].sum(axis=1) == 1))
    first = solid[faces.cells[rows, 0]]
    members = Ragged.grouped(np.arange(len(fragments)), fragments.cell, len(space))
    wall, fragment = members.expand(np.where(first, faces.cells[rows, 0], faces.cells[rows, 1]))
    fragment, points = members.values[fragment], take(poly.middles(faces.polygon[rows]), wall)
    boxes, triangle = take(bounds(fragments.polygon), fragment), fragments.triangle[fragment]
    distances = poly.norm(points - points.clip(boxes[:, :3], boxes[:, 3:]))
    facing = poly.dot(take(faces.plane, rows[wall])[:, :3], take(triangles.plane, triangle)[:, :3])
    facing = np.where(first[wall], facing, -facing)
    # A small thing that stands on a vast floor has no say.
    sizes = np.minimum(fragments.area[fragment], space.areas[rows[wall]])
    slight = sizes < _SLIGHT * np.maximum.reduceat(sizes, np.flatnonzero(run_heads(wall)))[wall]
    best = best_of_groups(wall, _RELIEF * (1 * (facing > 0.5) + (np.abs(facing) > 0.5) - 3 * slight) - distances)
    looks = np.zeros(len(faces), np.intp)
    # A wall that stands across its triangle is seen from the side that it lies on.
    behind = poly.signed_distances(points[best], take(triangles.plane, triangle[best])) < -MARGIN / 2
    is_back = np.where(np.abs(facing[best]) > 0.5, facing[best] < 0, behind)
    looks[rows] = look_of(triangles.material[triangle[best]], np.where(is_back, Origin.BACK, Origin.FRONT))
    return space.only(~solid[:-1], looks)
