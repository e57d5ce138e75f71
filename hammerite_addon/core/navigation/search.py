"""The search for a chain of moves from one floor to another, in plain Python: it cannot be batched."""

import heapq
from math import dist, inf

import numpy as np

from ..arrays.table import Ragged
from .funnel import Spot, side, taut_path
from .moves import Moves

_JUMP_COST = 2.0
_COST_FOR_EACH_METRE = 3.0
"""A jump counts as this much walking, so that stairs nearby win."""
_ROUNDS = 12
_SPANS = (48, 24, 12, 6, 3, 2, 1)
_WORTH_IT = 1e-4


class Search:
    def __init__(self, moves: Moves, floor_count: int) -> None:
        exits = Ragged.grouped(np.arange(len(moves)), moves.floors[:, 0], floor_count)
        listed = exits.values.tolist()
        runs = zip(exits.starts.tolist(), exits.counts.tolist(), strict=True)
        self._exits = [listed[start : start + count] for start, count in runs]
        self._from, self._to = moves.floors.T.tolist()
        self._left, self._right = (list(zip(*end.T[:2].tolist(), strict=True)) for end in (moves.left, moves.right))
        heights = np.abs(moves.left[:, 2] - moves.right[:, 2])
        self._jump_costs = (moves.jump * (_JUMP_COST + _COST_FOR_EACH_METRE * heights)).tolist()

    def way(
        self, start: Spot, first: int, goal: Spot, last: int, barred: set[int]
    ) -> tuple[list[int], list[Spot]] | None:
        """The moves from a spot in the first floor to one in the last, and the spot where each is made."""
        chain = self._chain(start, first, goal, last, barred)
        if chain is None:
            return None
        for _ in range(_ROUNDS):
            spots = self._spots(start, chain, goal)
            shorter = self._cut_corners([-1, *chain, -1], [start, *spots, goal], first, last, barred)
            if shorter == chain:
                return chain, spots
            chain = shorter
        return chain, self._spots(start, chain, goal)

    def _chain(self, start: Spot, first: int, goal: Spot, last: int, barred: set[int]) -> list[int] | None:
        """A*, making each move at the spot that looks best from the one before."""
        exits, to, lefts, rights, jump_costs = self._exits, self._to, self._left, self._right, self._jump_costs
        costs, parents, done = {-1: 0.0}, dict[int, int](), set(barred)
        queue = [(0.0, 0.0, -1, start)]
        while queue:
            _, _, move, spot = heapq.heappop(queue)
            if move in done:
                continue
            done.add(move)
            floor, behind = (first, -1) if move < 0 else (to[move], self._from[move])
            if floor == last:
                chain = []
                while move >= 0:
                    chain.append(move)
                    move = parents[move]
                return chain[::-1]
            for onward in exits[floor]:
                if onward in done or to[onward] == behind:
                    continue
                if jump_costs[onward]:
                    after = rights[onward]
                    cost = costs[move] + dist(spot, lefts[onward]) + dist(lefts[onward], after) + jump_costs[onward]
                else:
                    after = _best_between(spot, goal, lefts[onward], rights[onward])
                    cost = costs[move] + dist(spot, after)
                if cost < costs.get(onward, inf):
                    costs[onward], parents[onward] = cost, move
                    remaining = dist(after, goal)
                    heapq.heappush(queue, (cost + remaining, remaining, onward, after))
        return None

    def _spots(self, start: Spot, chain: list[int], goal: Spot) -> list[Spot]:
        """The taut path between each jump and the next."""
        spots: list[Spot] = []
        gates: list[tuple[Spot, Spot]] = []
        for move in chain:
            if self._jump_costs[move]:
                spots += [*taut_path(start, gates, self._left[move]), self._left[move]]
                start, gates = self._right[move], []
            else:
                gates.append((self._left[move], self._right[move]))
        return spots + taut_path(start, gates, goal)

    def _cut_corners(self, chain: list[int], spots: list[Spot], first: int, last: int, barred: set[int]) -> list[int]:
        """The taut path may have caught on a corner of a floor in open ground. Lead the chain past any such corner.

        The chain has -1 at each end, for the start and the goal.
        """
        found, kept, end = [], 0, len(chain) - 1
        bends = [0, *(i for i in range(1, end) if dist(spots[i], spots[i - 1]) > _WORTH_IT), end]
        for before, here, after in zip(bends, bends[1:], bends[2:], strict=False):
            if here <= kept or _length(spots, before, after) - dist(spots[before], spots[after]) < 1e-9:
                continue
            for low, high in dict.fromkeys((max(here - span, kept), min(here + span, end)) for span in _SPANS):
                if _length(spots, low, high) - dist(spots[low], spots[high]) < _WORTH_IT:
                    break
                if any(move >= 0 and self._jump_costs[move] for move in chain[low:high]):
                    continue
                floors = self._to[chain[low]] if low else first, self._from[chain[high]] if high < end else last
                if (straight := self._straight(spots[low], spots[high], *floors, barred)) is not None:
                    found += chain[kept : low + 1] + straight
                    kept = high
                    break
        return _without_loops((found + chain[kept:])[1:-1], first, self._to)

    def _straight(self, start: Spot, goal: Spot, floor: int, last: int, barred: set[int]) -> list[int] | None:
        """The walks along a straight line, if there is ground all the way."""
        chain, seen = [], {floor}
        while floor != last:
            for move in self._exits[floor]:
                if self._jump_costs[move] or move in barred or self._to[move] in seen:
                    continue
                if side(start, goal, self._left[move]) >= -1e-9 and side(start, goal, self._right[move]) <= 1e-9:
                    break
            else:
                return None
            chain.append(move)
            seen.add(floor := self._to[move])
        return chain


def _length(spots: list[Spot], low: int, high: int) -> float:
    return sum(map(dist, spots[low:high], spots[low + 1 : high + 1]))


def _without_loops(chain: list[int], first: int, to: list[int]) -> list[int]:
    """Floors are convex, so coming back to one gains nothing."""
    final = {to[move]: index for index, move in enumerate(chain)}
    found, index = [], final.get(first, -1) + 1
    while index < len(chain):
        found.append(chain[index])
        index = final[to[chain[index]]] + 1
    return found


def _best_between(start: Spot, goal: Spot, left: Spot, right: Spot) -> Spot:
    """The spot on a gate through which the way from start to goal is shortest."""
    x, y = right[0] - left[0], right[1] - left[1]
    start_x, start_y, goal_x, goal_y = start[0] - left[0], start[1] - left[1], goal[0] - left[0], goal[1] - left[1]
    before, after = abs(start_x * y - start_y * x), abs(goal_x * y - goal_y * x)
    weight = before / (before + after + 1e-18)
    along = (start_x + (goal_x - start_x) * weight) * x + (start_y + (goal_y - start_y) * weight) * y
    share = along / (x * x + y * y)
    return left if share <= 0 else right if share >= 1 else (left[0] + x * share, left[1] + y * share)
