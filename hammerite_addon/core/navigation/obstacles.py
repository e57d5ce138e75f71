"""Walls grown by an agent's body, so that the agent becomes a point: the one between its feet.

The body is a cylinder that narrows at 45° to a point at the height of its step, which lets it stand on stairs.
"""

import numpy as np

from ..arrays.indexing import Array, flags
from ..arrays.keys import packed_keys
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry.boxes import bounds, meeting_pairs
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from ..level.rays import entries, segment_boxes
from .agent import Agent

_UP = np.array([0.0, 0.0, 1.0])


def quarter_turned(vectors: Array) -> Array:
    """Made level and turned clockwise, as seen from above."""
    return vectors[:, [1, 0, 2]] * (1, -1, 0)


class Obstacles:
    def __init__(self, polygons: Polygons, normals: Array, agent: Agent) -> None:
        self._polygons, self._normals = polygons, normals
        # A hair smaller, so that an agent fits an opening of exactly its own size.
        self._radius, self._toe, self._top = agent.radius - TOUCH, agent.stride + TOUCH, agent.height - TOUCH
        self._boxes = bounds(polygons) + np.array([-1, -1, 0, 1, 1, 0]) * self._radius
        self._boxes[:, [2, 5]] -= self._top, self._toe

    def near(self, boxes: Array) -> tuple[Array, Ragged[Array], Array]:
        """For each obstacle that may reach into one of the boxes: the box, and a row of the regions that are given."""
        box, wall = meeting_pairs(boxes, self._boxes)
        walls, rows = np.unique(wall, return_inverse=True)
        return box, self._grown(self._polygons[walls], take(self._normals, walls)), rows

    def block(self, starts: Array, ends: Array) -> Array:
        """Whether the agent would hit anything, moving straight from each start to its end."""
        segment, regions, rows = self.near(segment_boxes(starts, ends))
        hit = ~np.isnan(entries(regions, rows, take(starts, segment), take(ends, segment)))
        return flags(segment[hit], len(starts))

    def _grown(self, polygons: Polygons, normals: Array) -> Ragged[Array]:
        """Planes that touch the sum of each polygon and the upturned body. Round corners come out as octagons."""
        along = poly.tangents(normals)[0]
        ahead = poly.unit(quarter_turned(along))
        own = [normals, np.broadcast_to(_UP, along.shape), along, ahead, along + ahead, along - ahead]
        edges = poly.unit(poly.edge_vectors(polygons))
        level = poly.norm(edges * (1, 1, 0))[:, None]
        run = edges * (1, 1, 0) / np.maximum(level, 1e-6)
        beside = quarter_turned(run) * (level > 1e-3)
        rise = (edges[:, 2:] / np.maximum(level, 1e-6)).clip(-1, 1)
        # Where the body's narrowing part rolls along an edge, and where the rim of its top does.
        rolling = [(_UP - rise * run + side * np.sqrt(1 - rise**2) * beside) * (level > 1e-3) for side in (1, -1)]
        rim = poly.cross(edges, beside)
        directions = np.concatenate([*own, *np.negative(own), beside, -beside, *rolling, -rim * np.sign(rim[:, 2:])])
        rows = np.concatenate([np.tile(np.arange(len(polygons)), 2 * len(own)), np.tile(polygons.owners, 5)])
        directions, rows = _distinct(poly.unit(directions), rows)
        planes = np.column_stack([directions, np.zeros(len(rows))])
        planes[:, 3] = poly.height_ranges(polygons, rows, planes)[1] + self._reach(-directions)
        return Ragged(planes, np.bincount(rows, minlength=len(polygons)))

    def _reach(self, directions: Array) -> Array:
        """How far the body reaches from the feet along each unit vector."""
        sideways, up = self._radius * np.hypot(directions[:, 0], directions[:, 1]), directions[:, 2]
        knee = min(self._toe + self._radius, self._top)
        return np.maximum(sideways + np.maximum(up * self._top, up * knee), up * self._toe)


def _distinct(directions: Array, rows: Array) -> tuple[Array, Array]:
    """Each row's unit vectors once, in the order of the rows. Most of an upright wall's are repeats."""
    wanted = np.flatnonzero(directions.any(axis=1))
    digits = (take(directions, wanted) * 2000).round() + 2048
    keys = packed_keys(rows[wanted], *digits.T, bits=12)
    wanted = wanted[np.unique(keys, return_index=True)[1]]
    return take(directions, wanted), rows[wanted]
