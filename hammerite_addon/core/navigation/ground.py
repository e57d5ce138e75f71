"""Where an agent can stand, as convex patches of floor, and the moves from one patch to another."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, owners_of, ranges, sum_by
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import bounds, grown, meeting_pairs
from ..geometry.overlay import UNCOVERED, overlay, side_by_side
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from ..level.rays import DOWN, first_hits, segment_boxes
from ..level.tables import Walls
from .agent import LEVEL_ENOUGH, Agent
from .obstacles import Obstacles, quarter_turned

_SEAM = 1.5 * TOUCH
_NARROWEST = 1e-4
_CLOSEST_JUMPS = 0.1
_FLOORS_AT_ONCE = 4000


@dataclass(frozen=True, eq=False)
class Patches(Table):
    polygon: Polygons
    """Anticlockwise from above."""
    plane: Array
    """Facing down, as a wall faces out of the air."""


@dataclass(frozen=True, eq=False)
class Moves(Table):
    """One-way moves between patches: a walk across a stretch of their common edge, or a jump."""

    patches: Array
    """(moves, 2): from and to."""
    left: Array
    """The ends of the stretch, as the agent sees them. For a jump, where it leaves and where it lands."""
    right: Array
    jump: Array


def find_ground(walls: Walls, agent: Agent) -> tuple[Patches, Moves]:
    level = -walls.plane[:, 2] > LEVEL_ENOUGH
    floors = Patches(poly.reverse(walls.polygon[level]), take(walls.plane, level))
    obstacles = Obstacles(walls.polygon[~level], take(walls.plane, ~level)[:, :3], agent)
    polygons, floor = _standing_room(floors, obstacles, agent)
    patches = Patches(polygons, take(floors.plane, floor))
    walks, crossed = _walks(polygons, agent.stride + TOUCH)
    # A ledge is an edge of the floor itself, with no walk across some of it.
    edges = poly.edge_vectors(polygons)
    ledges = np.flatnonzero(np.hypot(*edges.T[:2]) - crossed > 10 * _SEAM)
    middles = take(polygons.values + edges / 2, ledges)
    ledges = ledges[polyhedra.depths(_fences(floors), floor[polygons.owners[ledges]], middles) < _SEAM]
    return patches, join([walks, _jumps(patches, ledges, obstacles, agent)])


def _fences(floors: Patches) -> Ragged[Array]:
    """Upright planes round each."""
    return poly.edge_planes(floors.polygon, np.tile(-DOWN, (len(floors), 1)))


def _standing_room(floors: Patches, obstacles: Obstacles, agent: Agent) -> tuple[Polygons, Array]:
    """The parts of the floors that no obstacle covers, and the floor of each."""
    boxes = bounds(floors.polygon)
    # A floor hides the one below from whoever could step up to it, as a tread does under its nosing.
    reach = agent.stride + _SEAM
    under = np.stack([-floors.plane, floors.plane], axis=1)
    under[:, :, 3] += floors.plane[:, 2:3] * np.array([2 * _SEAM, -reach])
    shadows = side_by_side(_fences(floors), Ragged(under.reshape(-1, 4), np.full(len(floors), 2)))
    shadow_boxes = boxes + np.array([_SEAM, _SEAM, -reach, -_SEAM, -_SEAM, -2 * _SEAM])
    found = []
    for first in range(0, max(len(floors), 1), _FLOORS_AT_ONCE):
        block = slice(first, first + _FLOORS_AT_ONCE)
        floor, regions, rows = obstacles.near(boxes[block])
        lower, upper = meeting_pairs(boxes[block], shadow_boxes)
        targets = join([floor, lower])
        covers = join([regions[rows], shadows[upper]])
        pieces, origin, rank = overlay(floors.polygon[block], targets, covers, np.zeros_like(targets))
        found.append((pieces[rank == UNCOVERED], first + origin[rank == UNCOVERED]))
    return join([pieces for pieces, _ in found]), join([origin for _, origin in found])


def _walks(polygons: Polygons, step: float) -> tuple[Moves, Array]:
    """Join edges that meet in plan, within a step of each other. Also return how much of each edge is joined."""
    starts, edges = polygons.values, poly.edge_vectors(polygons)
    lengths = np.hypot(*edges.T[:2])
    slopes = edges / np.maximum(lengths, 1e-12)[:, None]
    boxes = grown(segment_boxes(starts, starts + edges), _SEAM) + np.array([0, 0, -step, 0, 0, step]) / 2
    one, other = meeting_pairs(boxes, boxes)
    facing = slopes[one, 0] * slopes[other, 0] + slopes[one, 1] * slopes[other, 1] < -0.999
    facing &= polygons.owners[one] != polygons.owners[other]
    one, other = one[facing], other[facing]

    # The other edge's ends, along this one and from it. It runs the opposite way.
    axis, offset = take(slopes, one), take(starts, other) - take(starts, one)
    ends = np.stack([offset + take(edges, other), offset])
    along = ends[..., 0] * axis[:, 0] + ends[..., 1] * axis[:, 1]
    low, high = np.maximum(along[0], 0), np.minimum(along[1], lengths[one])
    aside, above = ends[..., 0] * axis[:, 1] - ends[..., 1] * axis[:, 0], ends[..., 2] - along * axis[:, 2]
    for gap, most in ((aside, _SEAM), (above, step)):
        rate = (gap[1] - gap[0]) / np.maximum(along[1] - along[0], 1e-12)
        rate = np.where(np.abs(rate) < 1e-12, 1e-12, rate)
        limits = along[0] + (np.array([[-most], [most]]) - gap[0]) / rate
        low, high = np.maximum(low, limits.min(axis=0)), np.minimum(high, limits.max(axis=0))
    joined = high - low > _NARROWEST
    one, other, axis, low, high = one[joined], other[joined], axis[joined], low[joined], high[joined]
    left, right = (take(starts, one) + axis * end[:, None] for end in (high, low))
    moves = Moves(polygons.owners[np.stack([one, other], axis=1)], left, right, np.zeros(len(one), bool))
    return moves, sum_by(one, high - low, len(starts))


def _jumps(patches: Patches, ledges: Array, obstacles: Obstacles, agent: Agent) -> Moves:
    """At intervals along each listed edge, walk out until the body is clear of it and go straight down."""
    polygons = patches.polygon
    edges = take(poly.edge_vectors(polygons), ledges)
    counts = np.ceil(poly.norm(edges) / max(agent.radius, _CLOSEST_JUMPS)).astype(np.intp)
    ledge = owners_of(counts)
    share = (ranges(np.zeros_like(counts), counts) + 0.5) / counts[ledge]
    outward = take(poly.unit(quarter_turned(edges)), ledge)
    brinks = take(polygons.values, ledges[ledge]) + take(edges, ledge) * share[:, None]
    aloft = brinks + outward * (agent.radius + TOUCH / 2)
    lower, fall = first_hits(poly.reverse(polygons), patches.plane, aloft, DOWN)
    tried = np.flatnonzero(
        (lower >= 0) & (fall > agent.stride + TOUCH) & (fall <= max(agent.drop, agent.climb) + TOUCH)
    )
    brinks, aloft, fall = brinks[tried], aloft[tried], fall[tried]
    landings = aloft + DOWN * fall[:, None]
    clear = ~obstacles.block(join([brinks, aloft]), join([aloft, landings])).reshape(2, -1).any(axis=0)
    pairs = np.stack([polygons.owners[ledges[ledge[tried]]], lower[tried]], axis=1)
    down = Moves(pairs, brinks - outward[tried] * 2 * _SEAM, landings, np.ones(len(tried), bool))
    up = down.having(patches=pairs[:, ::-1], left=down.right, right=down.left)
    return join([down[clear & (fall <= agent.drop + TOUCH)], up[clear & (fall <= agent.climb + TOUCH)]])


def jump_corners(leaving: Array, landing: Array) -> Array:
    """Where each jump turns: above its lower end, level with its upper one."""
    rising = landing[:, 2:] > leaving[:, 2:]
    return np.column_stack([np.where(rising, leaving, landing)[:, :2], np.maximum(leaving[:, 2], landing[:, 2])])
