"""Route queries: the one class that the rest of Hammerite uses."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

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
from ..level.tables import Walls
from ..problems.errors import HammeriteError
from .agent import Agent
from .floors import Floors, onto
from .ground import find_ground
from .moves import jump_corners
from .obstacles import Obstacles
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
        self._leaves = hang_doors(graph)
        self._map = lru_cache(_AGENTS_KEPT)(lambda agent: _Map(self._walls, self._leaves, agent))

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
        feet = ground.way(*first, *last, shut)
        return None if feet is None else describe(self.graph, feet, ground.waist)

    def _shut(self, agent: Agent, moved: Mapping[str, float]) -> Array:
        """Whether each door leaves too small a gap."""
        openness = np.array([door.openness for door in moved_doors(self.graph.entities.doors, moved)], float)
        gaps = clear_gaps(self._leaves, openness)
        return (gaps <= 0) | (gaps < 2 * agent.radius - TOUCH)

    def _footing(self, ground: _Map, point: Array, shut: Array) -> tuple[Array, int] | None:
        """The nearest place to stand, and its floor, for a point that may be in the air or close to a wall."""
        reach = 2 * ground.agent.radius + TOUCH
        walls = self._walls[_within(self._wall_boxes, point, np.array([reach, reach, np.inf]))]
        # The ground spans cracks that a ray would fall through.
        fall = min(first_hits(walls.polygon, walls.plane, point[None], DOWN)[1][0], ground.fall_from(point))
        if np.isinf(fall):
            return None
        below = point + DOWN * fall
        places, floors = ground.places_near(below, reach, shut)
        # Never on the far side of a thin wall or a shut door.
        doors, lift = self._leaves.pieces[shut].values, -DOWN * ground.waist
        door_planes = poly.planes_through(poly.middles(doors), poly.unit(poly.area_vectors(doors)))
        barriers = join([walls.polygon, doors]), join([walls.plane, door_planes])
        eye = np.tile(below - DOWN * max(min(fall, ground.waist), 2 * TOUCH), (len(places), 1))
        seen = np.flatnonzero(~flags(crossings(*barriers, eye, places + lift)[0], len(places)))
        return (places[seen[0]], int(floors[seen[0]])) if len(seen) else None


class _Map:
    """The ground as one agent finds it."""

    def __init__(self, walls: Walls, leaves: Leaves, agent: Agent) -> None:
        self.agent, self.waist = agent, (agent.stride + agent.height) / 2
        self._ground = ground = find_ground(walls, Obstacles(leaves.pieces.values, agent, leaves.pieces.owners), agent)
        self._boxes = bounds(ground.floors.polygon)
        self._islands = components(len(ground.floors), *ground.moves.floors.T)
        self._search = Search(ground.moves, len(ground.floors))

    def fall_from(self, point: Array) -> float:
        floors = self._ground.floors[_within(self._boxes, point, np.array([TOUCH, TOUCH, np.inf]))]
        return float(floors.under(point[None])[1][0])

    def places_near(self, point: Array, reach: float, shut: Array) -> tuple[Array, Array]:
        """The nearest point of each floor within reach of a point on the ground, and those floors, nearest first."""
        rows = _within(self._boxes, point, np.array([reach, reach, reach + self.agent.stride]))
        door, floor = self._ground.door_floors.T
        rows = np.setdiff1d(rows, floor[shut[door]])
        places = _nearest_in_plan(self._ground.floors[rows], point)
        offsets = places - point
        aside = np.hypot(*offsets.T[:2])
        near = np.flatnonzero((aside <= reach) & (np.abs(offsets[:, 2]) <= aside + self.agent.stride + TOUCH))
        near = near[poly.norm(offsets[near]).argsort(kind="stable")]
        return places[near], rows[near]

    def way(self, start: Array, first: int, end: Array, last: int, shut: Array) -> Array | None:
        """(n, 3) points that follow the floor."""
        if self._islands[first] != self._islands[last]:
            return None
        door, move = self._ground.door_moves.T
        barred = set(move[shut[door]].tolist())
        found = self._search.way(tuple(start[:2].tolist()), first, tuple(end[:2].tolist()), last, barred)
        if found is None:
            return None
        moves, spots = self._ground.moves[np.array(found[0], np.intp)], np.reshape(found[1], (-1, 2))
        before, after = (onto(take(self._ground.floors.plane, side), spots) for side in moves.floors.T)
        jump = moves.jump[:, None]
        after = np.where(jump, moves.right, after)
        between = np.where(jump, jump_corners(before, after), before)
        return join([start[None], np.stack([before, between, after], axis=1).reshape(-1, 3), end[None]])


def _within(boxes: Array, point: Array, reach: Array) -> Array:
    rows = np.flatnonzero((boxes[:, 0] <= point[0] + reach[0]) & (boxes[:, 3] >= point[0] - reach[0]))
    return rows[((boxes[rows, :3] <= point + reach) & (boxes[rows, 3:] >= point - reach)).all(axis=1)]


def _nearest_in_plan(floors: Floors, point: Array) -> Array:
    rings = floors.polygon
    edges, offsets = poly.edge_vectors(rings)[:, :2], point[:2] - rings.values[:, :2]
    share = (poly.dot(offsets, edges) / np.maximum(poly.dot(edges, edges), 1e-18)).clip(0, 1)
    away = edges * share[:, None] - offsets
    outside = flags(rings.owners[edges[:, 0] * offsets[:, 1] < edges[:, 1] * offsets[:, 0]], len(rings))
    return onto(floors.plane, point[:2] + away[best_of_groups(rings.owners, -poly.norm(away))] * outside[:, None])
