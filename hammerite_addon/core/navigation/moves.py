"""The ways from one floor to another: walks across a seam, and jumps up and down a ledge."""

import numpy as np

from ..arrays.indexing import Array, flags, owners_of, ranges
from ..arrays.table import Table, join, take
from ..geometry import polygons as poly
from ..geometry.tolerances import TOUCH
from ..level.rays import DOWN
from .agent import Agent
from .edges import SEAM, Edges
from .floors import Floors
from .obstacles import Obstacles, quarter_turned

_CLOSEST_JUMPS = 0.1
_LEAPS = (0, 0.25, 1)
"""How many feet further out a jump may go, to clear a ledge that is bevelled or leans."""


class Moves(Table):
    """Each goes one way."""

    floors: Array
    """(moves, 2): from and to."""
    left: Array
    """The ends of a walk's gate, as the agent sees them. For a jump, where it leaves and where it lands."""
    right: Array
    jump: Array


def find_jumps(floors: Floors, ledges: Edges, obstacles: Obstacles, agent: Agent) -> Moves:
    """At intervals along each ledge, walk out until the body is clear of it and go straight down."""
    counts = np.ceil(ledges.lengths / max(agent.radius, _CLOSEST_JUMPS)).astype(np.intp)
    share = (ranges(np.zeros_like(counts), counts) + 0.5) / counts.repeat(counts)
    ledges = ledges[owners_of(counts)]
    outward = poly.unit(quarter_turned(ledges.end - ledges.start))
    brinks = ledges.start + (ledges.end - ledges.start) * share[:, None]
    reaches = agent.radius + TOUCH / 2 + agent.foot * np.array(_LEAPS)
    aloft = (brinks + outward * reaches[:, None, None]).reshape(-1, 3)
    lower, fall = floors.under(aloft)
    possible = (fall > agent.stride + TOUCH) & (fall <= max(agent.drop, agent.climb) + TOUCH) & (lower >= 0)
    landings = aloft + DOWN * np.where(possible, fall, 0)[:, None]
    found, waiting = [], np.ones(len(brinks), bool)
    for leap, candidates in enumerate(possible.reshape(len(_LEAPS), -1)):
        brink = np.flatnonzero(candidates & waiting)
        tried = brink + leap * len(brinks)
        hit = obstacles.hits(*legs(take(brinks, brink), take(landings, tried)))[0]
        clear = ~flags(hit // 2, len(brink))
        waiting[brink[clear]] = False
        found.append(np.stack([brink[clear], tried[clear]]))
    brink, tried = np.hstack(found)
    pairs = np.stack([ledges.floor[brink], lower[tried]], axis=1)
    down = Moves(pairs, (brinks - outward * 2 * SEAM)[brink], landings[tried], np.ones(len(tried), bool))
    up = down.having(floors=pairs[:, ::-1], left=down.right, right=down.left)
    return join([down[fall[tried] <= agent.drop + TOUCH], up[fall[tried] <= agent.climb + TOUCH]])


def jump_corners(leaving: Array, landing: Array) -> Array:
    """Where each jump turns: above its lower end, level with its upper one."""
    rising = landing[:, 2:] > leaving[:, 2:]
    return np.column_stack([np.where(rising, leaving, landing)[:, :2], np.maximum(leaving[:, 2], landing[:, 2])])


def legs(leaving: Array, landing: Array) -> tuple[Array, Array]:
    """The starts and ends of each jump's two straight parts, jump after jump."""
    points = np.stack([leaving, jump_corners(leaving, landing), landing], axis=1)
    return points[:, :2].reshape(-1, 3), points[:, 1:].reshape(-1, 3)
