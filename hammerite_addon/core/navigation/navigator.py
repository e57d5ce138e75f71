"""Route queries: the one class that the rest of Hammerite uses."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..arrays.indexing import Array, best_of_groups, components, flags
from ..arrays.table import join, take
from ..geometry import polygons as poly
from ..geometry.boxes import bounds
from ..geometry.points import as_points
from ..geometry.tolerances import TOUCH
from ..level.doors import Leaves, clear_gaps, hang_doors, moved_doors
from ..level.graph import Graph
from ..level.rays import DOWN, crossings, first_hits, shown_walls
from ..level.tables import Links, Walls
from ..problems.errors import HammeriteError
from .agent import Agent
from .ground import Patches, find_ground, jump_corners
from .obstacles import quarter_turned
from .route import Route, describe
from .search import Search

_PERSON = Agent()
_AGENTS_KEPT = 4


class Navigator:
    """Finds routes in one graph. The first for each agent maps out the ground; keep the navigator for the rest."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._walls = shown_walls(graph)
        self._wall_boxes = bounds(self._walls.polygon)
        self._map = lru_cache(_AGENTS_KEPT)(lambda agent: _Map(self._walls, agent))

    def route(
        self, start: ArrayLike, end: ArrayLike, agent: Agent = _PERSON, openness: Mapping[str, float] | None = None
    ) -> Route | None:
        """A short way from the floor under one point to the floor under another, or None if the agent has none.

        ``openness`` moves doors, by name, for this query.
        """
        points = as_points([start, end])  # type: ignore[arg-type]
        for label, point, room in zip(("start", "end"), points.tolist(), self.graph.rooms_at(points), strict=True):
            if not room:
                raise HammeriteError("The route's {} ({:g}, {:g}, {:g}) is not in any room".format(label, *point))
        shut, ground = self._shut(agent, openness or {}), self._map(agent)
        first, last = (self._footing(ground, point, shut) for point in points)
        if first is None or last is None:
            return None
        feet = ground.way(*first, *last, ground.moves_through(shut, self.graph))
        return None if feet is None else describe(self.graph, feet, ground.waist)

    @cached_property
    def _leaves(self) -> Leaves:
        return hang_doors(self.graph)

    def _shut(self, agent: Agent, moved: Mapping[str, float]) -> tuple[int, ...]:
        """The rows of the portals whose doors leave too small a gap."""
        openness = np.array([door.openness for door in moved_doors(self.graph.entities.doors, moved)], float)
        leaves, gaps = self._leaves, clear_gaps(self._leaves, openness)
        passable = leaves.layer[(gaps > 0) & (gaps >= 2 * agent.radius - TOUCH)]
        shut = np.unique(leaves.opening[(leaves.layer >= 0) & ~np.isin(leaves.layer, passable)])
        return tuple(self.graph.openings.portals[shut].values.tolist())

    def _footing(self, ground: _Map, point: Array, shut: tuple[int, ...]) -> tuple[Array, int] | None:
        """The nearest place to stand, and its patch, for a point that may be in the air or close to a wall."""
        reach = 2 * ground.agent.radius + TOUCH
        walls = self._walls[_within(self._wall_boxes, point, np.array([reach, reach, np.inf]))]
        fall = first_hits(walls.polygon, walls.plane, point[None], DOWN)[1][0]
        if np.isinf(fall):
            return None
        floor = point + DOWN * fall
        places, patches = ground.places_near(floor, reach)
        # Never on the far side of a thin wall or a shut door.
        doors, lift = _pieces(self.graph, shut), -DOWN * ground.waist
        barriers = join([walls.polygon, doors.polygon]), join([walls.plane, doors.plane])
        eye = np.tile(floor - DOWN * max(min(fall, ground.waist), 2 * TOUCH), (len(places), 1))
        seen = np.flatnonzero(~flags(crossings(*barriers, eye, places + lift)[0], len(places)))
        return (places[seen[0]], int(patches[seen[0]])) if len(seen) else None


class _Map:
    """The ground as one agent finds it."""

    def __init__(self, walls: Walls, agent: Agent) -> None:
        self.agent, self.waist = agent, (agent.stride + agent.height) / 2
        self._patches, self._moves = find_ground(walls, agent)
        self._boxes = bounds(self._patches.polygon)
        self._islands = components(len(self._patches), *self._moves.patches.T)
        self._search = Search(self._moves, len(self._patches))
        self._through: dict[int, list[int]] = {}

    def places_near(self, floor: Array, reach: float) -> tuple[Array, Array]:
        """The nearest point of each patch within reach of a point on the floor, and those patches, nearest first."""
        rows = _within(self._boxes, floor, np.array([reach, reach, reach + self.agent.stride]))
        patches = self._patches[rows]
        places = _nearest_in_plan(patches, floor)
        offsets = places - floor
        aside = np.hypot(*offsets.T[:2])
        near = np.flatnonzero((aside <= reach) & (np.abs(offsets[:, 2]) <= aside + self.agent.stride + TOUCH))
        near = near[poly.norm(offsets[near]).argsort(kind="stable")]
        return places[near], rows[near]

    def moves_through(self, portals: tuple[int, ...], graph: Graph) -> set[int]:
        """The moves that pass through any of the portals in these rows."""
        if new := tuple(set(portals) - self._through.keys()):
            pieces, owners = _pieces(graph, new), np.repeat(new, graph.portals.links.counts[list(new)])
            move, starts, ends = self._strokes
            stroke, piece, _ = crossings(pieces.polygon, pieces.plane, starts, ends)
            self._through |= {row: [] for row in new}
            for row, one in zip(owners[piece].tolist(), move[stroke].tolist(), strict=True):
                self._through[row].append(one)
        return {move for row in portals for move in self._through[row]}

    @cached_property
    def _strokes(self) -> tuple[Array, Array, Array]:
        """The segments that the agent's waist follows, one for a walk and two for a jump: move, start and end."""
        walk, jump = np.flatnonzero(~self._moves.jump), np.flatnonzero(self._moves.jump)
        walks, jumps, lift = self._moves[walk], self._moves[jump], -DOWN * self.waist
        middles, corners = (walks.left + walks.right) / 2, jump_corners(jumps.left, jumps.right)
        ahead = 2 * TOUCH * poly.unit(quarter_turned(walks.left - walks.right))
        starts, ends = join([middles - ahead, jumps.left, corners]), join([middles + ahead, corners, jumps.right])
        return join([walk, jump, jump]), starts + lift, ends + lift

    def way(self, start: Array, first: int, end: Array, last: int, barred: set[int]) -> Array | None:
        """(n, 3) points that follow the floor."""
        if self._islands[first] != self._islands[last]:
            return None
        found = self._search.way(tuple(start[:2].tolist()), first, tuple(end[:2].tolist()), last, barred)
        if found is None:
            return None
        moves, spots = self._moves[np.array(found[0], np.intp)], np.reshape(found[1], (-1, 2))
        before, after = (_onto(take(self._patches.plane, side), spots) for side in moves.patches.T)
        jump = moves.jump[:, None]
        after = np.where(jump, moves.right, after)
        between = np.where(jump, jump_corners(before, after), before)
        return join([start[None], np.stack([before, between, after], axis=1).reshape(-1, 3), end[None]])


def _pieces(graph: Graph, portals: tuple[int, ...]) -> Links:
    return graph.portals.links[np.array(portals, np.intp)].values


def _within(boxes: Array, point: Array, reach: Array) -> Array:
    rows = np.flatnonzero((boxes[:, 0] <= point[0] + reach[0]) & (boxes[:, 3] >= point[0] - reach[0]))
    return rows[((boxes[rows, :3] <= point + reach) & (boxes[rows, 3:] >= point - reach)).all(axis=1)]


def _onto(planes: Array, spots: Array) -> Array:
    return np.column_stack([spots, (planes[:, 3] - poly.dot(planes[:, :2], spots)) / planes[:, 2]])


def _nearest_in_plan(patches: Patches, point: Array) -> Array:
    rings = patches.polygon
    edges, offsets = poly.edge_vectors(rings)[:, :2], point[:2] - rings.values[:, :2]
    share = (poly.dot(offsets, edges) / np.maximum(poly.dot(edges, edges), 1e-18)).clip(0, 1)
    away = edges * share[:, None] - offsets
    outside = flags(rings.owners[edges[:, 0] * offsets[:, 1] < edges[:, 1] * offsets[:, 0]], len(rings))
    return _onto(patches.plane, point[:2] + away[best_of_groups(rings.owners, -poly.norm(away))] * outside[:, None])
