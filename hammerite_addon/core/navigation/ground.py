"""Where an agent can stand: the floors, less what its body has no room on, with narrow gaps bridged."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, flags, matches
from ..arrays.table import Ragged, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds
from ..geometry.overlay import UNCOVERED, overlay, side_by_side
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from ..level.rays import DOWN
from ..level.tables import Walls
from .agent import LEVEL_ENOUGH, Agent
from .edges import SEAM, Edges, facing_stretches, seams, unmet
from .floors import Floors, find_floors, onto
from .moves import Moves, find_jumps, legs
from .obstacles import Obstacles, quarter_turned

_FLOORS_AT_ONCE = 4000
_SPANS = (0.1, 0.3, 1, 1)
"""Gaps are bridged in rounds, of up to so many feet. Narrow ones come first, or each bar of a grating would get a
bridge to a dozen others. The last round closes the holes that are left where gaps cross."""
_ROUGHLY_OPPOSITE = 0.5
_DEEP_CRACK = 0.02
_SHORTEST_LEDGE = 10 * SEAM


@dataclass(frozen=True)
class Ground:
    floors: Floors
    """None lies within a step above another."""
    moves: Moves
    door_floors: Array
    """(pairs, 2): a door, and a floor that the agent cannot be on while it is shut."""
    door_moves: Array
    """(pairs, 2): a door, and a move that it stops."""


@dataclass(frozen=True)
class _Shadows:
    """Pairs in which one floor hides another, where that lies between two depths under it."""

    lower: Array
    """In rising order."""
    floors: Floors
    upper: Array
    """Rows of ``floors``."""
    least: Array
    most: float

    def regions(self, pairs: slice) -> Ragged[Array]:
        distinct, rows = np.unique(self.upper[pairs], return_inverse=True)
        planes = take(self.floors.plane, self.upper[pairs])
        slabs = np.stack([-planes, planes], axis=1)
        slabs[:, 0, 3] += planes[:, 2] * self.least[pairs]
        slabs[:, 1, 3] -= planes[:, 2] * self.most
        return side_by_side(self.floors[distinct].fences[rows], Ragged(slabs.reshape(-1, 4), np.full(len(rows), 2)))


def find_ground(
    walls: Walls, doors: Obstacles, agent: Agent, things: Sequence[Polygons] = (), jumps: bool = True
) -> Ground:
    """``doors`` are owned by their numbers. ``things`` are in the way too, but are never stood on."""
    obstacles = Obstacles(join([walls.polygon[-walls.plane[:, 2] <= LEVEL_ENOUGH], *things]), agent)
    step = agent.stride + TOUCH
    surfaces, tile = find_floors(walls.polygon, walls.plane, agent)
    floors, moves = surfaces[:0], []
    ceilings = walls.plane[:, 2] > LEVEL_ENOUGH
    lids = Floors(walls.polygon[ceilings], -take(walls.plane, ceilings))
    ledges = Edges.of(floors.polygon)

    def add(surfaces: Floors, shadows: _Shadows) -> None:
        nonlocal floors, ledges
        pieces, origin = _standing_room(surfaces, shadows, obstacles)
        kept = ~_in_cracks(pieces, shadows.floors, step) & ~_in_slots(pieces, lids, step)
        pieces, rows = _cut_at_doors(pieces[kept], doors)
        origin, own, earlier = origin[kept][rows], Edges.of(pieces), len(floors)
        edges = join([ledges, own.having(floor=own.floor + earlier)])
        met = seams(edges, step)
        met = met[met.edges.max(axis=1) >= len(ledges)]
        moves.append(Moves(edges.floor[met.edges], met.ends[:, 1], met.ends[:, 0], np.zeros(len(met), bool)))
        floors = join([floors, Floors(pieces, take(surfaces.plane, origin))])
        # Among slivers, an edge also meets some that lie behind it.
        onward = take(poly.middles(floors.polygon), edges.floor[met.edges[:, 1]]) - met.ends[:, 0]
        ledges = unmet(edges, met[poly.dot(onward, quarter_turned(met.ends[:, 1] - met.ends[:, 0])) > 0])
        # A ledge is where the surface itself ends, and not where an obstacle has cut it.
        new = np.flatnonzero(ledges.floor >= earlier)
        middles = take(ledges.start + ledges.end, new) / 2
        cut = polyhedra.depths(surfaces.fences, origin[ledges.floor[new] - earlier], middles) > SEAM
        ledges = ledges[~flags(new[cut], len(ledges))]

    add(surfaces, _under_floors(surfaces, tile, step))
    for span in _SPANS:
        if len(bridges := _bridges(ledges, span * agent.foot, step)):
            add(bridges, _already_ground(bridges, floors, step))
    if jumps:
        moves.append(find_jumps(floors, ledges[ledges.lengths > _SHORTEST_LEDGE], obstacles, agent))
    return Ground(floors, join(moves), *_stopped_by(doors, floors, join(moves)))


def _under_floors(floors: Floors, tile: Array, step: float) -> _Shadows:
    """A floor hides the one below from whoever could step up to it, as a tread does under its nosing."""
    boxes = bounds(floors.polygon)
    reach = np.array([SEAM, SEAM, -step - SEAM, -SEAM, -SEAM, -2 * SEAM])
    lower, upper = aabb_overlaps(boxes - np.outer(tile, [0, 0, 4 * SEAM, 0, 0, 0]), boxes + reach)
    # Where a tile is level with a real surface, it gives way.
    return _Shadows(lower, floors, upper, np.where(tile[lower] & ~tile[upper], -2 * SEAM, 2 * SEAM), step + SEAM)


def _already_ground(bridges: Floors, floors: Floors, step: float) -> _Shadows:
    """A bridge gives way to whatever is within a step of it, earlier bridges included."""
    both = join([floors, bridges])
    reach = np.array([1e-5, 1e-5, -step, -1e-5, -1e-5, step])
    bridge, other = aabb_overlaps(bounds(bridges.polygon) + reach, bounds(both.polygon))
    earlier = other < len(floors) + bridge
    return _Shadows(bridge[earlier], both, other[earlier], np.full(earlier.sum(), -step), step)


def _standing_room(floors: Floors, shadows: _Shadows, obstacles: Obstacles) -> tuple[Polygons, Array]:
    """The parts of the floors that no shadow or obstacle covers, and the floor of each."""
    found = []
    for first in range(0, max(len(floors), 1), _FLOORS_AT_ONCE):
        block = slice(first, first + _FLOORS_AT_ONCE)
        floor, regions, _ = obstacles.over(floors.polygon[block])
        pairs = slice(*shadows.lower.searchsorted([block.start, block.stop]))
        targets, covers = join([floor, shadows.lower[pairs] - first]), join([regions, shadows.regions(pairs)])
        pieces, origin, rank = overlay(floors.polygon[block], targets, covers, np.zeros_like(targets))
        found.append((pieces[rank == UNCOVERED], first + origin[rank == UNCOVERED]))
    return join([pieces for pieces, _ in found]), join([origin for _, origin in found])


def _in_cracks(pieces: Polygons, floors: Floors, step: float) -> Array:
    """Which pieces are hairlines that show only through a crack between the floors above them."""
    thin = np.flatnonzero(poly.widths(pieces) < 2 * TOUCH)
    falls = floors.under(poly.middles(pieces[thin]) - DOWN * step)[1]
    return flags(thin[falls < step - _DEEP_CRACK], len(pieces))


def _in_slots(pieces: Polygons, ceilings: Floors, step: float) -> Array:
    """Which pieces lie under a ceiling so low that the body, which starts a step up, is wholly above it."""
    middles = poly.middles(pieces)
    piece, ceiling = aabb_overlaps(np.hstack([middles, middles - DOWN * step]), bounds(ceilings.polygon))
    above, middles = ceilings[ceiling], take(middles, piece)
    headroom = onto(above.plane, middles[:, :2])[:, 2] - middles[:, 2]
    covered = polyhedra.depths(above.fences, np.arange(len(piece)), middles) >= 0
    return flags(piece[covered & (headroom > 0) & (headroom < step)], len(pieces))


def _bridges(ledges: Edges, span: float, step: float) -> Floors:
    """Floors across the gaps between ledges up to the span apart, each level with the higher of its two."""
    gaps = facing_stretches(ledges, 0, span, step, _ROUGHLY_OPPOSITE)
    own, opposite = gaps.edges.T
    heights = (ledges.start[:, 2] + ledges.end[:, 2]).round(4)
    higher = (heights[own] > heights[opposite]) | ((heights[own] == heights[opposite]) & (own < opposite))
    gaps = gaps[higher & (gaps.widths.max(axis=1) > SEAM)]
    along = gaps.ends[:, 1] - gaps.ends[:, 0]
    outward = poly.unit(quarter_turned(along))
    far = gaps.ends + outward[:, None] * gaps.widths.clip(1e-5)[..., None]
    corners = np.concatenate([gaps.ends[:, ::-1], far], axis=1).reshape(-1, 3)
    planes = poly.planes_through(gaps.ends[:, 0], poly.unit(poly.cross(along, outward)))
    return Floors(Ragged(corners, np.full(len(gaps), 4)), planes)[-planes[:, 2] > LEVEL_ENOUGH]


def _cut_at_doors(polygons: Polygons, doors: Obstacles) -> tuple[Polygons, Array]:
    """Pieces that each door covers wholly or not at all, and the polygon of each."""
    rows, last, done = np.arange(len(polygons)), np.full(len(polygons), -1), []
    while True:
        polygon, regions, door = doors.over(polygons)
        later = door > last[polygon]
        pieces, origin, last = overlay(polygons, polygon[later], regions[later], door[later])
        free = last == UNCOVERED
        done.append((pieces[free], rows[origin[free]]))
        if free.all():
            return join([pieces for pieces, _ in done]), join([rows for _, rows in done])
        polygons, rows, last = pieces[~free], rows[origin[~free]], last[~free]


def _stopped_by(doors: Obstacles, floors: Floors, moves: Moves) -> tuple[Array, Array]:
    middles, jumps = poly.middles(floors.polygon), np.flatnonzero(moves.jump)
    floor, door = doors.hits(middles, middles)
    pair, onto_floor = matches(floor, moves.floors[:, 1])
    leg, jumped = doors.hits(*legs(moves.left[jumps], moves.right[jumps]))
    stopped = [join([door[pair], jumped]), join([onto_floor, jumps[leg // 2]])]
    return np.stack([door, floor], axis=1), np.stack(stopped, axis=1)
