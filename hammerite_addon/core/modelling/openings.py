"""The brush that pierces a partition, and abuts the rooms on both sides exactly."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import Ragged
from ..geometry import polygons as poly
from ..geometry.overlay import UNCOVERED, overlay
from ..geometry.polygons import Polygons
from ..geometry.tolerances import SLIVER, TOUCH
from ..level.brush import Brush
from ..level.graph import Graph
from ..problems.errors import HammeriteError
from .partitions import ACROSS, THROUGH, UP, Partition, Side, WallFrame, find_partition
from .picking import wall_at, wall_on_ray, wall_outline
from .projection import face_polygons, facings
from .shapes import Outline, arch, prism_faces, rectangle

_FLAT = np.array([1.0, 0.0, 1.0])
_TOWARDS_ROOM = np.array([0.0, -1.0, 0.0])
_SAME_PLANE = TOUCH / 4
_FEW_STRETCHES = 12
_POKE = 0.02
_SMALLEST = 0.01
_NEARLY_ON_FLOOR = 0.25
_THICK_FLOOR = 1.0


@dataclass(frozen=True, eq=False)
class Piercing:
    """An opening that could be made."""

    partition: Partition
    outline: Array
    """(n, 2): across and up in the partition's frame."""
    vertices: Array
    faces: list[list[int]]
    on_floor: bool


def frame_at(graph: Graph, point: Array, normal: Array) -> WallFrame:
    """In which to measure an opening at a point on a wall. In a floor, it lines up with the floor's longest edge."""
    hit = wall_at(graph, point, normal)
    if graph.room_brushes.passage[graph.rooms.walls.owners[hit.wall]]:
        raise HammeriteError("That is the side of an opening. Pick a room's wall")
    sides = np.diff(wall_outline(graph, hit), axis=1)[:, 0] if abs(hit.normal[2]) > 0.5 else np.eye(3)
    longest = sides[poly.norm(sides).argmax()]
    turns = [longest, -longest, np.cross(longest, (0, 0, 1)), np.cross((0, 0, 1), longest)]
    return WallFrame.on_wall(hit.point, hit.normal, max(turns, key=lambda across: across[0]))


def placed_opening(
    graph: Graph, frame: WallFrame, size: Array, middle: Array, on_floor: bool, arched: bool = False
) -> Piercing:
    """One of this size, slid to where it fits. The middle is measured across and up from the frame's origin."""
    partition, corners = _partition_for(graph, frame, middle + np.outer((-0.5, 0.5), size))
    return _piercing(partition, size, corners.mean(axis=0), on_floor, arched)


def drawn_opening(graph: Graph, frame: WallFrame, corners: Array, arched: bool = False) -> Piercing:
    """One between two corners, across and up in the frame. It stops where the wall does, and drops to a near floor."""
    partition, corners = _partition_for(graph, frame, corners)
    limits = np.array([partition.extent(ACROSS), partition.extent(UP)])
    low, high = np.sort(corners, axis=0).clip(*limits.T)
    on_floor = bool(frame.upright and low[1] - limits[1, 0] < _NEARLY_ON_FLOOR)
    low[1] = limits[1, 0] if on_floor else low[1]
    return _piercing(partition, high - low, (low + high) / 2, on_floor, arched)


def _partition_for(graph: Graph, frame: WallFrame, corners: Array) -> tuple[Partition, Array]:
    """What a rectangle would go through, and its corners in the frame of that.

    A hatch is sounded at its middle and then towards its ends, since stairs may stand against the ceiling under any.
    """
    middle, found = corners.mean(axis=0), []
    spots = [np.zeros(2)] if frame.upright else [middle, *(middle + 0.8 * (corners - middle)), np.zeros(2)]
    for spot in spots:
        guess = WallFrame(frame.world(np.insert(spot, THROUGH, 0)), frame.axes)
        partition = find_partition(graph, guess, 2 * max(np.abs(corners - spot).max(), np.ptp(corners, axis=0).max()))
        if partition and partition.far:
            found.append(partition)
            if partition.depth < _THICK_FLOOR:
                break
    if not found:
        raise HammeriteError("No room lies behind this wall. Add one there, or a yard for an outside door")
    partition = min(found, key=lambda each: round(each.depth, 3))
    return partition, partition.frame.local(frame.world(np.insert(corners, THROUGH, 0, axis=1)))[:, [ACROSS, UP]]


def _piercing(partition: Partition, size: Array, middle: Array, on_floor: bool, arched: bool) -> Piercing:
    on_floor = on_floor and partition.frame.upright
    outline = _placed(partition, (arch if arched else rectangle)(*np.maximum(size, _SMALLEST)), middle, on_floor)
    vertices, faces = pierce(partition, outline, 0) if np.ptp(outline, axis=0).min() > TOUCH else (outline, [])
    if not faces:
        raise HammeriteError("There is no space for an opening there")
    return Piercing(partition, outline, vertices, faces, on_floor)


def stairwell_over(graph: Graph, flight: Brush, headroom: float) -> Piercing | None:
    """The hatch that stairs or a ramp need. None unless they reach a ceiling that has a room over it."""
    mesh, up = flight.mesh, np.eye(3)[2]
    polygons = face_polygons(flight)
    triangles = Ragged(polygons.values[mesh.triangles.ravel()], np.full(len(mesh.triangles), 3))
    treads = triangles[(facings(polygons, solid=True)[:, 2] > 0.5).repeat(mesh.face_sizes - 2)]
    if not len(treads):
        return None
    middles = poly.middles(treads)
    ceiling = wall_on_ray(graph, middles[middles[:, 2].argmin()] + 10 * TOUCH * up, up)
    if ceiling is None or ceiling.normal[2] < 0.75 or treads.values[:, 2].max() < ceiling.point[2] - TOUCH:
        return None
    frame = WallFrame.on_wall(ceiling.point, up, flight.matrix[:3, 0])
    too_low = np.tile(np.append(-up, headroom - ceiling.point[2] - TOUCH), (len(treads), 1))
    cramped = frame.local(poly.clip(treads, Ragged(too_low, np.ones(len(treads), np.intp)))[0].values)[:, [ACROSS, UP]]
    try:
        partition, corners = _partition_for(graph, frame, np.array([cramped.min(axis=0), cramped.max(axis=0)]))
    except HammeriteError:
        return None
    # It goes on under a wall of the floor above: to stop there would leave too little headroom.
    outline = np.array(rectangle(*np.ptp(corners, axis=0))) + sill_of(corners)
    vertices, faces = pierce(partition, outline, 0)
    leads_up = faces and vertices[:, 2].max() < treads.values[:, 2].max() + _THICK_FLOOR
    return Piercing(partition, outline, vertices, faces, on_floor=False) if leads_up else None


def _placed(partition: Partition, outline: Outline, middle: Array, on_floor: bool) -> Array:
    """Slid and shrunk until it has a room on both sides."""
    points = np.array(outline, float)
    for column, axis in enumerate((ACROSS, UP)):
        (low, high), size = partition.extent(axis), np.ptp(points[:, column])
        fitting = min(size, high - low)
        start = low if axis == UP and on_floor else np.clip(middle[column] - fitting / 2, low, high - fitting)
        points[:, column] = start + (points[:, column] - points[:, column].min()) * fitting / size
    return points


def sill_of(outline: Array) -> Array:
    """The middle of its bottom."""
    return np.array([(outline[:, 0].min() + outline[:, 0].max()) / 2, outline[:, 1].min()])


def lining(graph: Graph, partition: Partition, outline: Array) -> tuple[str, str]:
    """The names of the materials of the wall and of the floor before an opening. Sky counts as none."""
    near, frame = partition.near, partition.frame
    wall = near.walls.material[near.main]
    beside_sill = frame.world(np.insert(sill_of(outline), THROUGH, 0) + np.array([0, -0.01, 0.01]))
    below = wall_on_ray(graph, beside_sill, -frame.axes[UP]) if frame.upright else None
    floor = graph.rooms.walls.values.material[below.wall] if below else wall
    reveal, threshold = ("" if graph.sky_materials[each] else graph.materials[each] for each in (wall, floor))
    return reveal, threshold


def hull(points: Array) -> Array:
    """The convex outline round (n, 2) points, anticlockwise, without corners that only rounding made."""
    ring = sorted(map(tuple, points.tolist()))
    halves = []
    for ordered in (ring, ring[::-1]):
        half: list[tuple[float, ...]] = []
        for point in ordered:
            while len(half) > 1 and _bulge(half[-2], half[-1], point) <= 0:
                half.pop()
            half.append(point)
        halves += half[:-1]
    for corner in halves.copy():
        at = halves.index(corner)
        if _bulge(halves[at - 1], corner, halves[(at + 1) % len(halves)]) < _SAME_PLANE:
            del halves[at]
    return np.array(halves).reshape(-1, 2)


def _bulge(before: tuple[float, ...], corner: tuple[float, ...], after: tuple[float, ...]) -> float:
    """How far a corner stands out from the line between its neighbours."""
    x, y = after[0] - before[0], after[1] - before[1]
    return float(((corner[0] - before[0]) * y - (corner[1] - before[1]) * x) / (np.hypot(x, y) or 1))


def pierce(partition: Partition, outline: Array, depth: float) -> tuple[Array, list[list[int]]]:
    """World vertices and faces: one prism or, where a side is not flat, one for each stretch that is.

    The depth counts only where no room lies behind. Vertices come in pairs, near and far.
    """
    pieces: Polygons = Ragged(np.insert(outline, THROUGH, 0, axis=1), np.array([len(outline)]))
    pieces, _, near = _stretches(pieces, partition.near)
    far = np.tile([0.0, 1.0, 0.0, depth], (len(pieces), 1))
    if partition.far:
        pieces, rows, far = _stretches(pieces, partition.far)
        near = near[rows]
    # Leave out where the two sides meet or cross: the rooms are joined there already.
    thin = (far / far[:, [THROUGH]] - near / near[:, [THROUGH]]) - np.array([0, 0, 0, 2 * TOUCH])
    pieces, rows = poly.clip(pieces, Ragged(thin, np.ones(len(pieces), np.intp)))
    if not len(pieces):
        return np.empty((0, 3)), []
    wide = poly.widths(pieces) > SLIVER
    pieces, rows = pieces[wide], rows[wide]
    vertices = pieces.values.repeat(2, axis=0)
    planes = np.stack([near[rows], far[rows]], axis=1)[pieces.owners].reshape(-1, 4)
    vertices[:, THROUGH] = -poly.signed_distances(vertices, planes) / planes[:, THROUGH]
    rings = zip(pieces.counts.tolist(), pieces.starts.tolist(), strict=True)
    return partition.frame.world(vertices), [face for count, start in rings for face in prism_faces(count, 2 * start)]


def _stretches(pieces: Polygons, side: Side) -> tuple[Polygons, Array, Array]:
    """Cut flat pieces where the side bends or steps. Return the parts, their pieces, and the side's plane at each."""
    walls = side.walls
    low, high = poly.distance_ranges(walls.polygon, np.arange(len(walls)), np.tile(side.plane, (len(walls), 1)))
    walls = walls[np.maximum(-low, high) > _SAME_PLANE]
    if not len(walls):
        return pieces, np.arange(len(pieces)), np.tile(side.plane, (len(pieces), 1))
    # Of two walls in line, the one deeper in the partition is its surface.
    walls = walls[(poly.middles(walls.polygon) @ -side.plane[:3]).argsort()]
    shadows = poly.reverse(Ragged(walls.polygon.values * _FLAT, walls.polygon.counts), side.plane[THROUGH] > 0)
    regions = poly.edge_planes(shadows, np.tile(_TOWARDS_ROOM, (len(walls), 1)))
    piece, wall = np.divmod(np.arange(len(pieces) * len(walls)), len(walls))
    parts, rows, ranks = overlay(pieces, piece, regions[wall], wall)
    planes = np.vstack([walls.plane, side.plane])[np.where(ranks == UNCOVERED, -1, ranks)]
    if len(parts) > _FEW_STRETCHES and poly.widths(parts).min() < 3 * TOUCH:
        # To follow a rough wall would leave hairlines of it standing in the doorway. Poke through it instead.
        sign, own = np.sign(side.plane[THROUGH]), planes[parts.owners]
        depths = -poly.signed_distances(parts.values, own) / own[:, THROUGH]
        flat = np.insert([0.0, 0.0, (sign * depths).min() - _POKE], THROUGH, sign)
        return pieces, np.arange(len(pieces)), np.tile(flat, (len(pieces), 1))
    return parts, rows, planes
