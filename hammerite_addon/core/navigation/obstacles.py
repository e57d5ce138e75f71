"""Walls grown by an agent's body, so that the agent becomes a point: the one between its feet.

The body is a cylinder that narrows at 45° to a point at the height of its step, which lets it stand on stairs.
Where small walls crowd together, as on anything curved, each cluster is grown as one convex obstacle.
"""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, best_of_runs, flags, group_rows, sum_by
from ..arrays.keys import packed_keys
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, bounds
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from ..level.rays import entries, segment_boxes
from .agent import CROWD, Agent

_UP = np.array([0.0, 0.0, 1.0])
_MANY = 12


def quarter_turned(vectors: Array) -> Array:
    """Made level and turned clockwise, as seen from above."""
    return vectors[:, [1, 0, 2]] * (1, -1, 0)


class Obstacles:
    def __init__(self, polygons: Polygons, agent: Agent, owners: Array | None = None) -> None:
        """With ``owners``, polygons that have different ones are never put together."""
        owners = np.zeros(len(polygons), np.intp) if owners is None else owners
        cluster = _clusters(polygons, owners, agent.grain)
        if not (real := _more_than_hairlines(polygons, cluster)).all():
            polygons, owners, cluster = polygons[real], owners[real], group_rows(cluster[real])[0]
        # A cluster takes its directions from its largest polygon, and its size from all of them.
        largest = best_of_groups(cluster, poly.areas(polygons))
        self._polygons, self._owners = polygons[largest], owners[largest]
        self._points = Ragged.grouped(polygons.values, cluster[polygons.owners], len(largest))
        # A hair smaller, so that an agent fits an opening of exactly its own size.
        self._radius, self._toe, self._top = agent.radius - TOUCH, agent.stride + TOUCH, agent.height - TOUCH
        self._boxes = bounds(self._points) + np.array([-1, -1, 0, 1, 1, 0]) * self._radius
        self._boxes[:, [2, 5]] -= self._top, self._toe

    def over(self, polygons: Polygons) -> tuple[Array, Ragged[Array], Array]:
        """For each obstacle that may cover some of a polygon: the polygon, the obstacle's planes, and its owner.

        Of the many that one owner has over a polygon, the nearest is given alone if it covers it all.
        """
        boxes = bounds(polygons)
        polygon, obstacle, regions, rows = self._near(boxes)
        crowded = np.flatnonzero(np.bincount(polygon)[polygon] > _MANY)
        offsets = take(boxes, polygon[crowded]) - take(self._boxes, obstacle[crowded])
        nearest = crowded[best_of_groups(polygon[crowded], -poly.norm(offsets[:, :3] + offsets[:, 3:]))]
        pair, plane = regions.expand(rows[nearest])
        reach = poly.distance_ranges(polygons, polygon[nearest[pair]], take(regions.values, plane))[1]
        covering = nearest[~flags(pair[reach > 0], len(nearest))]
        owners, covered_by = self._owners[obstacle], np.full(len(polygons), -1)
        covered_by[polygon[covering]] = owners[covering]
        kept = (covered_by[polygon] != owners) | flags(covering, len(polygon))
        return polygon[kept], regions[rows[kept]], owners[kept]

    def hits(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """What the agent would hit, moving straight from each start to its end: the move's row, and the owner."""
        segment, obstacle, regions, rows = self._near(segment_boxes(starts, ends))
        hit = ~np.isnan(entries(regions, rows, take(starts, segment), take(ends, segment)))
        return segment[hit], self._owners[obstacle[hit]]

    def _near(self, boxes: Array) -> tuple[Array, Array, Ragged[Array], Array]:
        """Pairs of a box and an obstacle that may reach into it. Then some regions, and the row there for each pair."""
        box, obstacle = aabb_overlaps(boxes, self._boxes)
        distinct, rows = np.unique(obstacle, return_inverse=True)
        return box, obstacle, self._grown(distinct), rows

    def _grown(self, obstacles: Array) -> Ragged[Array]:
        """Planes that touch the sum of each obstacle and the upturned body. Round corners come out as octagons."""
        polygons = self._polygons[obstacles]
        normals = poly.unit(poly.area_vectors(polygons))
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
        planes[:, 3] = poly.distance_ranges(self._points, obstacles[rows], planes)[1] + self._reach(-directions)
        return Ragged(planes, np.bincount(rows, minlength=len(polygons)))

    def _reach(self, directions: Array) -> Array:
        """How far the body reaches from the feet along each unit vector."""
        sideways, up = self._radius * np.hypot(directions[:, 0], directions[:, 1]), directions[:, 2]
        knee = min(self._toe + self._radius, self._top)
        return np.maximum(sideways + np.maximum(up * self._top, up * knee), up * self._toe)


def _clusters(polygons: Polygons, owners: Array, grain: float) -> Array:
    """Number the polygons from 0, with one number for small ones in one place, and for a crowd of narrow ones."""
    boxes = bounds(polygons)
    sizes = boxes[:, 3:] - boxes[:, :3]
    along = polygons.values[np.arange(len(polygons.values)), sizes.argmax(axis=1)[polygons.owners]]
    ends = np.hstack([take(polygons.values, best_of_runs(sign * along, polygons.counts)) for sign in (-1, 1)])
    small = sizes.max(axis=1) < grain
    ends[small] = np.tile((boxes[small, :3] + boxes[small, 3:]) / 2, 2)
    cluster = group_rows(owners, *np.floor(ends / np.tile([grain, grain, 2 * grain], 2)).T)[0]
    narrow = small | (poly.widths(polygons) < grain / 2)
    crowded = small | (narrow & (np.bincount(cluster, narrow)[cluster] >= CROWD))
    return group_rows(np.where(crowded, cluster, -1 - np.arange(len(cluster))))[0]


def _more_than_hairlines(polygons: Polygons, cluster: Array) -> Array:
    """Flag the polygons of clusters that amount to more than what the carve's tolerance may leave of an open wall."""
    boxes = bounds(Ragged.grouped(polygons.values, cluster[polygons.owners], 0))
    return (sum_by(cluster, poly.areas(polygons), 0) > TOUCH * poly.norm(boxes[:, 3:] - boxes[:, :3]))[cluster]


def _distinct(directions: Array, rows: Array) -> tuple[Array, Array]:
    """Each row's unit vectors once, in the order of the rows. Most of an upright wall's are repeats."""
    wanted = np.flatnonzero(directions.any(axis=1))
    digits = (take(directions, wanted) * 2000).round() + 2048
    keys = packed_keys(rows[wanted], *digits.T, bits=12)
    wanted = wanted[np.unique(keys, return_index=True)[1]]
    return take(directions, wanted), rows[wanted]
