"""Where the sound in a space seems to come from: up to four openings, which share its power."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, best_of_groups, run_heads, sum_by
from ..arrays.table import Table, take
from ..geometry import polygons as poly
from ..geometry.rectangles import length
from .diffusion import Diffusion, Flows
from .layout import FILLED
from .routes import Reaches
from .spill import SLOPE

MOST_ARRIVALS = 4
_MARGIN = 0.75
"""An arrival's position keeps this far from the edges of its opening, so that of a window is the middle."""
_ENVELOPING = 0.75
"""Within this many metres of an opening, sound starts to come from all round."""
_TIE = 1.3
"""Five openings within this ratio of each other are tied."""


@dataclass(frozen=True, eq=False)
class Arrivals(Table):
    """In the order of their listeners."""

    listener: Array
    portal: Array
    """An id, or 0 for none."""
    position: Array
    direction: Array
    spread: Array
    power: Array
    """(arrivals, 3)."""

    def sharing(self, power: Array) -> "Arrivals":
        """The loudest few for each listener, loudest first, scaled to add up to that listener's (3,) power."""
        kept = _loudest_few(self) if len(self) > MOST_ARRIVALS else self
        scale = power / (sum_by(kept.listener, kept.power, len(power)) + 1e-300)
        power = kept.power * take(scale, kept.listener)
        loudness = power.sum(axis=1)
        order = np.lexsort((-loudness, kept.listener))
        return kept.having(power=power)[order[loudness[order] > 0]]


def ways_in(flows: Flows, gains: Array, exposure: Array | float = 0.0) -> Array:
    """For each side, 1 if sound flows in by it, any door aside, and 0 if it flows out, as it does into a dead end."""
    beyond = (flows.coming / (gains + 1e-300)).sum(axis=1)
    going = 3 * exposure + (1 - exposure) * flows.going.sum(axis=1)
    return np.clip(8 * (1 - going / (beyond + 1e-200)), 0, 1)


def through_openings(diffusion: Diffusion, flows: Flows, inflow: Array, points: Array, reaches: Reaches) -> Arrivals:
    """An arrival for each portal that brings sound to each of (3, n) points, not yet scaled."""
    layout, point, side = diffusion.layout, reaches.point, reaches.emitter
    spilled = take(flows.coming, side) * (10 ** (-SLOPE / 10 * reaches.distance))[:, None]
    power = (diffusion.prominence(flows, reaches) + spilled) * inflow[side, None]
    listener = points.take(point, axis=1)
    position = _positions(diffusion, side, listener)
    direction = _directions(reaches, listener, position)
    nearest = np.full(points.shape[1], _ENVELOPING)
    np.minimum.at(nearest, point, reaches.distance)

    # The border between two overlapping spaces may have several faces, but it is one way out.
    portal = layout.graph.portals.id[layout.opening_portal[side >> 1]]
    key = point * len(layout.graph.portals) + layout.opening_portal[side >> 1]
    first = run_heads(key).nonzero()[0]
    position, direction = position.T, direction.T
    if len(first) < len(point):
        weight = power.sum(axis=1, keepdims=True) + 1e-200
        position = position[best_of_groups(run_heads(key).cumsum(), weight[:, 0])]
        direction = np.add.reduceat(direction * weight, first) / np.add.reduceat(weight, first)
        point, portal, power = point[first], portal[first], np.add.reduceat(power, first)
    focus = poly.norm(direction)
    spread = 1 - np.minimum(focus, 1) * nearest[point] / _ENVELOPING
    direction = np.where(focus[:, None] > 1e-9, direction, (0, 0, 1))
    return Arrivals(point, portal, position, poly.unit(direction), spread, power)


def _positions(diffusion: Diffusion, side: Array, listener: Array) -> Array:
    """(3, pairs): a point of each opening that is towards the listener."""
    layout = diffusion.layout
    shapes = diffusion.shapes[side]
    position = shapes.shrunk(_MARGIN).nearest(listener)
    # A concave opening, or one with a hole, may not cover that point.
    odd = (diffusion.area[side] < FILLED * shapes.areas).nonzero()[0]
    if len(odd):
        pair, index = layout.pieces.expand(side[odd] >> 1)
        gate, wanted = layout.pieces.values[index], position[:, odd[pair]]
        gaps = layout.gate_distances(gate, wanted)
        best = best_of_groups(pair, -gaps)
        off = gaps[best] > 1e-6
        position[:, odd[off]] = layout.onto_gates(gate[best[off]], wanted[:, best[off]].T).T
    return position


def _directions(reaches: Reaches, listener: Array, position: Array) -> Array:
    """(3, pairs): to the position if it is in sight, and else to the last corner. Shorter when the ways disagree."""
    strings, pair = reaches.strings, reaches.heads.cumsum() - 1
    corner = approach(strings.start, strings.crossing, listener.take(pair, axis=1))
    if len(pair) > len(reaches.point):
        weight, first = np.exp(4 * (reaches.distance[pair] - strings.length)), reaches.heads.nonzero()[0]
        corner = np.add.reduceat(corner * weight, first, axis=1) / np.add.reduceat(weight, first)
    sight = position - listener
    sight /= length(sight) + 1e-9
    return sight + (corner - sight) * np.minimum(reaches.detour / 0.3, 1)


def approach(start: Array, crossing: Array, listener: Array) -> Array:
    """(3, n): the direction that each string comes from. Close to its gate, the stretch before the gate takes over."""
    last, before = crossing - listener, start - crossing
    heading = last + 0.1 * before / (length(before) + 1e-9)
    return heading / (length(heading) + 1e-9)


def _loudest_few(arrivals: Arrivals) -> Arrivals:
    """Each keeps only its lead over the first that is left out, so it has faded to nothing when the two swap."""
    loudness = arrivals.power.sum(axis=1)
    top, cut = _first_and_fifth(arrivals.listener, loudness)
    # In the middle of a symmetrical room all leads vanish at once. There the openings take turns, by their order.
    tied = np.maximum(1 - np.log((top + 1e-300) / (cut + 1e-300)) / np.log(_TIE), 0)
    if tied.any():
        turn = np.arange(len(arrivals)) - arrivals.listener.searchsorted(arrivals.listener)
        loudness = loudness * _TIE ** (-tied * turn / MOST_ARRIVALS)
        cut = _first_and_fifth(arrivals.listener, loudness)[1]
    lead = 1 - cut / (loudness + 1e-300)
    return arrivals.having(power=arrivals.power * lead[:, None])[(loudness > cut).nonzero()[0]]


def _first_and_fifth(listener: Array, loudness: Array) -> tuple[Array, Array]:
    """For each arrival, the loudness of its listener's loudest, and of the first one too many, or zero."""
    ranked = loudness[np.lexsort((-loudness, listener))]
    first = listener.searchsorted(listener)
    fifth = first + MOST_ARRIVALS
    return ranked[first], ranked.take(fifth, mode="clip") * (fifth < listener.searchsorted(listener, "right"))
