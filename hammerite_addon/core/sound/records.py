"""The best routes found so far to each gate, which decide whether another is worth following."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups

_METRES_FOR_A_DOOR = 200.0


def tolerance(lengths: Array) -> Array:
    """Routes that differ by less than this are as good as each other."""
    return 0.02 + 0.01 * lengths


class Records:
    """Each slot has a few places, for routes through different doors. A route's doors are the bits of one number.

    A route is turned away if one that is no longer passes only doors that it passes too, since no state of the doors
    could favour it. When the places run out, the shortest route stays, with those through the fewest doors.
    """

    def __init__(self, slots: int, places: int) -> None:
        self._costs = np.full((slots, places), np.inf)
        self._doors, self._sides = np.full((slots, places), -1), np.full((slots, places), -1, np.int32)

    def stand(self, places: Array, costs: Array) -> Array:
        """Whether each route that was given a place still has it."""
        return self._costs.take(places) == costs

    def enter(self, slots: Array, costs: Array, doors: Array, sides: Array) -> tuple[Array, Array]:
        """Offer routes, each from one side of its gate. Return those that win a place, and the places."""
        slack, width = tolerance(costs), self._costs.shape[1]
        places, wanted = self._choose(slots, costs + slack, doors) if width > 1 else (slots, True)
        lead = np.where(self._doors.take(places) == doors, (self._costs.take(places) - costs) / slack, np.inf)
        # Where the cells on both sides of a gate agree, neither needs a route from the other.
        self._costs.ravel()[places[(np.abs(lead) <= 1) & (self._sides.take(places) == sides ^ 1)]] -= 1e-9
        won = (wanted & (lead > 1)).nonzero()[0]
        won = won[best_of_groups(places[won], -costs[won])]
        for record, values in ((self._costs, costs), (self._doors, doors), (self._sides, sides)):
            record.put(places[won], values[won])
        return won, places[won]

    def _choose(self, slots: Array, costs: Array, doors: Array) -> tuple[Array, Array]:
        """The place that each route would take, and whether it deserves to."""
        held, passed, rows = self._costs[slots], self._doors[slots], np.arange(len(slots))
        beaten = ((passed & ~doors[:, None] == 0) & (held <= costs[:, None])).any(axis=1)
        shortest, same = costs < held.min(axis=1), passed == doors[:, None]
        ranks = _ranks(held, passed)
        ranks[rows[~shortest], held.argmin(axis=1)[~shortest]] = -np.inf
        known = same.any(axis=1)
        place = np.where(known, same.argmax(axis=1), ranks.argmax(axis=1))
        wanted = ~beaten & (known | shortest | (_ranks(costs, doors) < ranks[rows, place]))
        return slots * held.shape[1] + place, wanted


def _ranks(costs: Array, doors: Array) -> Array:
    return costs + _METRES_FOR_A_DOOR * np.unpackbits(doors[..., None].view(np.uint8), axis=-1).sum(axis=-1)
