"""Cross-sections of a level. Points keep all three coordinates, in metres."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, best_of_groups, find, flags, sum_by
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import bounds
from ..geometry.overlay import UNCOVERED, overlay
from ..geometry.polygons import Polygons
from ..level.graph import Graph
from ..level.outlines import outlines
from ..level.tables import Walls, WallState

AXES = {"TOP": 2, "FRONT": 1, "SIDE": 0}
"""The axis that each view looks along."""

EYE_LEVEL = 1.5
"""A slice this far over a floor goes through both doors and windows."""

_HAIR = 1e-4
_CLEARANCE = 0.005
_SEEN_BELOW = 2.5
"""A plan shows the steps and hatches that lie within this far under its slice."""
_PLUMB = 0.02


@dataclass(frozen=True)
class Cut:
    view: str
    depth: float
    """A coordinate along the view's axis."""

    @property
    def axis(self) -> int:
        return AXES[self.view]

    @property
    def across(self) -> list[int]:
        """The axes that point right and up in the view."""
        return [axis for axis in range(3) if axis != self.axis]

    @property
    def level(self) -> float:
        """Where the cut is really made: a hair further along, so that a slice at floor height shows the room above."""
        return self.depth + _HAIR

    def meets(self, boxes: Array) -> Array:
        return (boxes[:, self.axis] <= self.level) & (self.level < boxes[:, self.axis + 3])

    def heights(self, points: Array) -> Array:
        """How far points lie beyond it."""
        return points[..., self.axis] - self.level


@dataclass(frozen=True)
class Lines:
    ends: Array
    """(lines, 2, 3)."""
    owner: Array
    """The row of each line's room, or for an opening, of its portal."""

    def where(self, keep: Array) -> "Lines":
        return Lines(take(self.ends, keep), self.owner[keep])


@dataclass(frozen=True)
class Section:
    cut: Cut
    fills: Polygons
    """Convex and disjoint, in the order of their rooms. Shared space goes to the bigger room."""
    room: Array
    """The row of each fill's room."""
    cell: Array
    """Each fill's cell, counted within its room."""
    lines: dict[str, Lines]
    """By the kinds of ``palette.PENS``."""


def section(graph: Graph, cut: Cut, rows: Array | None = None) -> Section:
    """Slice the level, or only the rooms in these rising rows. An opening goes with the first of its two rooms."""
    rooms, portals = graph.rooms, graph.portals
    rows = np.arange(len(rooms)) if rows is None else rows
    chosen = flags(rows, len(rooms))
    rows = rows[cut.meets(rooms.box[rows])]

    by_room = rooms.walls[rows]
    walls = by_room.values
    ends, wall = _crossings(walls.polygon, cut)
    boundary, state = Lines(ends, rows[by_room.owners[wall]]), walls.state[wall]
    kept = (state == WallState.SHOWN) | (state == WallState.COVERED)
    sky = graph.sky_materials[walls.material[wall]]
    lines = {
        "seams": _link_lines(rooms.links, rows, cut),
        "steps": _step_lines(walls, rows[by_room.owners], cut),
        "hatches": _hatch_lines(graph, rows, cut),
        "removed": boundary.where(state == WallState.INSIDE),
        "walls": boundary.where(kept & ~sky),
        "sky": boundary.where(kept & sky),
        "openings": _link_lines(portals.links, np.flatnonzero(chosen[graph.portal_rooms[:, 0]]), cut),
    }
    fills, cells = _without_bigger_rooms(graph, *_cell_sections(graph, rooms.cells.expand(rows)[1], cut))
    room = rooms.cells.owners[cells]
    return Section(cut, fills, room, cells - rooms.cells.starts[room], lines)


def wall_lines(graph: Graph, cut: Cut, rows: Array) -> Array:
    """Just the (n, 2, 3) lines of the walls that show, which is quicker than a section."""
    walls = graph.rooms.walls[rows[cut.meets(graph.rooms.box[rows])]].values
    ends, wall = _crossings(walls.polygon, cut)
    return ends[walls.state[wall] == WallState.SHOWN]


def _crossings(polygons: Polygons, cut: Cut) -> tuple[Array, Array]:
    """The segments in which the cut meets convex polygons, and their polygons."""
    points, following = polygons.values, poly.successors(polygons)
    beyond = points[:, cut.axis] > cut.level
    # Round each ring, edges cross in turn one way and the other, so they pair up in order.
    edges = np.flatnonzero(beyond != beyond[following])
    start, end = take(points, edges), take(points, following[edges])
    share = (cut.level - start[:, cut.axis]) / (end[:, cut.axis] - start[:, cut.axis])
    return (start + (end - start) * share[:, None]).reshape(-1, 2, 3), polygons.owners[edges[::2]]


def _is_seen_below(heights: Array, cut: Cut) -> Array:
    return (cut.view == "TOP") & (heights < cut.level) & (heights > cut.level - _SEEN_BELOW)


def _step_lines(walls: Walls, rooms: Array, cut: Cut) -> Lines:
    """The upright walls that end under a plan's slice, as risers and the sides of platforms do."""
    rows = np.flatnonzero((walls.state == WallState.SHOWN) & (np.abs(walls.plane[:, 2]) < _PLUMB))
    rows = rows[_is_seen_below(bounds(walls.polygon[rows])[:, 5], cut)]
    polygons = walls.polygon[rows]
    ends, wall = _edges_on_slice(polygons, cut), rows[polygons.owners]
    # Seen from above, a ring's edges run along the wall and back. One way is enough.
    onward = poly.cross(ends[:, 1] - ends[:, 0], walls.plane[wall, :3])[:, 2] > _HAIR
    return Lines(ends, rooms[wall]).where(onward)


def _hatch_lines(graph: Graph, rooms: Array, cut: Cut) -> Lines:
    """The outlines of the apertures in these rooms' floors."""
    portals = graph.portals
    rows = np.flatnonzero(portals.aperture & flags(rooms, len(graph.rooms))[graph.portal_rooms].any(axis=1))
    rows = rows[(np.abs(portals.normal[rows, 2]) > 0.5) & _is_seen_below(portals.center[rows, 2], cut)]
    if not len(rows):
        return Lines(np.empty((0, 2, 3)), rows)
    by_portal = outlines(portals[rows])
    loops = by_portal.values
    return Lines(_edges_on_slice(loops, cut), rows[by_portal.owners[loops.owners]])


def _edges_on_slice(polygons: Polygons, cut: Cut) -> Array:
    """The (n, 2, 3) ends of their edges, raised to a plan's slice."""
    ends = np.stack([polygons.values, polygons.values[poly.successors(polygons)]], axis=1)
    ends[..., 2] = cut.level
    return ends


def _link_lines(links: Ragged, rows: Array, cut: Cut) -> Lines:
    chosen = links[rows]
    ends, link = _crossings(chosen.values.polygon, cut)
    return Lines(ends, rows[chosen.owners[link]])


def _cell_sections(graph: Graph, cells: Array, cut: Cut) -> tuple[Polygons, Array]:
    """One polygon for each of these cells that the cut meets, and those cells."""
    owner, index = graph.cells.expand(cells)
    polygons = graph.cells.values.polygon[index]
    ends, face = _crossings(polygons, cut)
    # Each corner ends two faces' segments. Keep it from the face whose edge comes back through the cut there.
    starts_beyond = polygons.values[polygons.starts[face], cut.axis] > cut.level
    corners = np.where(starts_beyond[:, None], ends[:, 0], ends[:, 1])
    rings = polyhedra.ring_up(corners, owner[face], np.tile(np.eye(4)[cut.axis], (len(cells), 1)))
    return rings[rings.counts >= 3], cells[rings.counts >= 3]


def _without_bigger_rooms(graph: Graph, fills: Polygons, cells: Array) -> tuple[Polygons, Array]:
    shared = graph.portals.overlaps
    if not len(shared.values):
        return fills, cells
    rooms = graph.portal_rooms[shared.owners]
    pairs = graph.rooms.cells.starts[rooms] + shared.values.cells
    first_is_smaller = graph.priority[rooms[:, 0]] < graph.priority[rooms[:, 1]]
    smaller, bigger = np.where(first_is_smaller[:, None], pairs, pairs[:, ::-1]).T
    targets = find(cells, smaller)
    regions = polyhedra.planes_of(graph.cells)[bigger[targets >= 0]]
    if not len(regions):
        return fills, cells
    pieces, rows, ranks = overlay(fills, targets[targets >= 0], regions, np.zeros(len(regions), np.int64))
    return pieces[ranks == UNCOVERED], cells[rows[ranks == UNCOVERED]]


def polygons_under(polygons: Polygons, cut: Cut) -> tuple[Polygons, Array]:
    """What a cutaway leaves of convex polygons, and their rows."""
    plane = np.append(np.eye(3)[cut.axis], cut.level)
    return poly.clip(polygons, Ragged(np.tile(plane, (len(polygons), 1)), np.ones(len(polygons), np.intp)))


def segments_under(ends: Array, cut: Cut) -> Array:
    """What it leaves of (n, 2, 3) segments."""
    ends = ends[cut.heights(ends).min(axis=1) < 0]
    heights = cut.heights(ends)
    shares = heights.clip(min=0) / np.maximum(np.abs(heights - heights[:, ::-1]), 1e-12)
    return ends + shares[..., None] * (ends[:, ::-1] - ends)


def label_spots(graph: Graph, found: Section) -> tuple[Array, Array, Array]:
    """Where to write the name of each room but passages: its row, a point in its fill, and the width available."""
    fills, cut = found.fills, found.cut
    rooms, group, counts = np.unique(found.room, return_inverse=True, return_counts=True)
    if not len(rooms):
        return rooms, np.empty((0, 3)), np.empty(0)
    areas, centres = poly.areas(fills) + 1e-12, poly.centroids(fills)
    total = sum_by(group, areas, len(rooms))
    middle = sum_by(group, centres * areas[:, None], len(rooms)) / total[:, None]
    sides = poly.edge_planes(fills, np.tile(np.eye(3)[cut.axis], (len(fills), 1)))
    outside = flags(sides.owners[poly.signed_distances(middle[group[sides.owners]], sides.values) > _HAIR], len(fills))
    # The middle of a bent room, or of one round a pillar, is not in it.
    holds_middle = flags(group[~outside], len(rooms))
    spots = np.where(holds_middle[:, None], middle, centres[best_of_groups(group, areas)])
    box = bounds(poly.points_by_row(fills, Ragged(group, counts)))
    right = cut.across[0]
    widths = 2 * np.minimum(spots[:, right] - box[:, right], box[:, right + 3] - spots[:, right])
    named = ~graph.room_brushes.passage[rooms]
    return rooms[named], spots[named], widths[named]


def aperture_boxes(graph: Graph, rows: Array) -> Array:
    links = graph.portals.links[rows]
    return bounds(poly.points_by_row(links.values.polygon, links))


def best_depth(graph: Graph, view: str) -> float:
    """A round depth at which the view cuts the most rooms and openings."""
    boxes = np.concatenate([graph.rooms.box, aperture_boxes(graph, np.flatnonzero(graph.portals.aperture))])
    spans = boxes[:, [AXES[view], AXES[view] + 3]]
    spans = spans[spans[:, 1] - spans[:, 0] > 2 * _CLEARANCE] + (_CLEARANCE, -_CLEARANCE)
    if not len(spans):
        return 0.0
    order = spans.ravel().argsort()
    stops, met = spans.ravel()[order], np.where(order % 2, -1, 1).cumsum()[:-1]
    best = np.where(met == met.max(), np.diff(stops).round(3), -1).argmax()
    low, high = stops[best : best + 2].tolist()
    # In a tall yard the middle would pass over all that stands there.
    middle = min((low + high) / 2, low + EYE_LEVEL if view == "TOP" else np.inf)
    return next((round(middle, digits) for digits in (1, 2, 3) if low < round(middle, digits) < high), middle)
