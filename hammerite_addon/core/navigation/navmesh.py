"""The ground that routes use, as an engine wants it: triangles that share their edges, and links at doors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays.indexing import Array, best_of_groups, components, find, flags, group_rows, matches, run_heads, sum_by
from ..arrays.keys import edge_keys, packed_keys
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, bounds, grown, point_boxes
from ..geometry.stitch import following, stitch
from ..level.doors import Leaves, hang_doors
from ..level.graph import Graph
from ..level.rays import DOWN, first_hits, shown_walls
from ..level.tables import Walls
from .agent import LEVEL_ENOUGH, Agent
from .edges import SEAM
from .floors import Floors
from .ground import Ground, find_ground
from .obstacles import Obstacles, quarter_turned

Delaunay = Callable[[list[list[float]], list[list[int]]], Sequence[Sequence[int]]]
"""From points in plan and edges between them, anticlockwise triangles that fill their hull and keep those edges."""

SPACING = 0.045
"""No two vertices are closer. Godot tells edges apart by the 2.5 cm cubes that their ends are in."""
_DOOR_GAP = 0.1
"""Wider than two vertices can move when they are spaced out."""
_FOOTING = 0.1
_SCRAP = 5.0
"""In square metres."""


class DoorLinks(Table):
    ends: Array
    """(links, 2, 3), on the mesh at either side of a door."""
    doors: Ragged[Array]
    """Rows of the graph's doors. All of them must be open."""
    openness: Ragged[Array]
    """How far."""


@dataclass(frozen=True)
class Navmesh:
    vertices: Array
    triangles: Array
    """(triangles, 3), anticlockwise from above. They leave a gap at each door."""
    links: DoorLinks


@dataclass(frozen=True)
class WallMeshes:
    """The ordinary meshes that rooms were found between. The rooms pass through their pillars and furniture."""

    triangles: poly.Polygons
    stand_for: Sequence[int]
    """The keys of the brushes whose own walls are hidden."""


def navmesh(graph: Graph, agent: Agent, delaunay: Delaunay, meshes: WallMeshes | None = None) -> Navmesh:
    leaves, walls = hang_doors(graph), shown_walls(graph)
    gaps = Obstacles(leaves.pieces.values, replace(agent, radius=_DOOR_GAP / 2), leaves.pieces.owners)
    walls, things = (_with_footing(walls, meshes), [meshes.triangles]) if meshes else (walls, [])
    ground = find_ground(walls, gaps, agent, things, jumps=False)
    at_door = flags(ground.door_floors[:, 1], len(ground.floors))
    vertices, edges = _outlines(ground.floors[~(at_door | _scraps(ground) if meshes else at_door)], agent.stride)
    triangles = _spaced_out(vertices, _triangles(vertices, edges, delaunay))
    used, triangles = np.unique(triangles, return_inverse=True)
    return Navmesh(take(vertices, used), triangles.reshape(-1, 3), _links(ground, at_door, leaves, agent))


def _with_footing(walls: Walls, meshes: WallMeshes) -> Walls:
    """Less the floor that closes the outdoors off from below, where the level has no ground of its own."""
    middles, bottoms = poly.centroids(walls.polygon), bounds(meshes.triangles)[:, 2]
    unseen = (walls.plane[:, 2] < -LEVEL_ENOUGH) & np.isin(walls.source, meshes.stand_for)
    lowest = np.flatnonzero(unseen & (middles[:, 2] < bottoms.min() + _FOOTING))
    low = meshes.triangles[bottoms < bottoms.min() + _FOOTING]
    low = join([low, poly.reverse(low)])
    planes = poly.planes_through(poly.middles(low), poly.unit(poly.area_vectors(low)))
    bare = first_hits(low, planes, middles[lowest] - DOWN * _FOOTING, DOWN)[0] < 0
    return walls[~flags(lowest[bare], len(walls))]


def _scraps(ground: Ground) -> Array:
    """Flag the floors of small islands, such as the one inside a hollow pillar."""
    island = components(len(ground.floors), *ground.moves.floors.T)
    areas = sum_by(island, poly.areas(ground.floors.polygon), 0)
    return (areas < min(_SCRAP, areas.max(initial=0)))[island]


def _outlines(floors: Floors, step: float) -> tuple[Array, Ragged[Array]]:
    """Vertices, and the (n, 2) edges round each flat region. Regions share them wherever the agent walks across."""
    # Squashed, a step is no wider than a seam, so it is stitched shut as one.
    squash = np.array([1, 1, SEAM / (step + 2 * SEAM)])
    vertices, rings = stitch(
        Ragged(floors.polygon.values * squash, floors.polygon.counts), np.zeros(len(floors), np.intp), SEAM
    )
    vertices, start, end, floor = vertices / squash, rings.values, following(rings), rings.owners
    one, other = matches(packed_keys(start, end), packed_keys(end, start))
    planes = take(floors.plane, floor[other])
    flat = poly.dot(take(floors.plane, floor[one])[:, :3], planes[:, :3]) > 1 - 1e-8
    flat &= np.abs(poly.signed_distances(take(poly.middles(floors.polygon), floor[one]), planes)) < SEAM
    region = components(len(floors), floor[one[flat]], floor[other[flat]])[floor]
    outer = ~flags(one[region[one] == region[other]], len(start))
    start, end, region = _straightened(vertices, start[outer], end[outer], region[outer])
    return vertices, Ragged.grouped(np.stack([start, end], axis=1), region, 0)


def _straightened(vertices: Array, start: Array, end: Array, region: Array) -> tuple[Array, Array, Array]:
    """The same outlines, without the vertices at which all of them go straight on."""
    after = find(packed_keys(region, start), packed_keys(region, end))
    ways = poly.unit(take(vertices, end) - take(vertices, start))
    straight = (after >= 0) & (poly.dot(ways, take(ways, after)) > 1 - 1e-10)
    needed = flags(end[~straight], len(vertices)) | (np.bincount(end, minlength=len(vertices)) > 2)
    last = np.where(needed[end], np.arange(len(end)), after)
    for _ in range(len(last).bit_length()):
        last = last[last]
    kept = needed[start]
    return start[kept], end[last[kept]], region[kept]


def _triangles(vertices: Array, outlines: Ragged[Array], delaunay: Delaunay) -> Array:
    regions = outlines.owners.repeat(2)
    corner, first = group_rows(regions, outlines.values.ravel())
    corners = Ragged.grouped(outlines.values.ravel()[first], regions[first], len(outlines))
    origins = corners.starts[corners.owners]
    points = (take(vertices, corners.values) - take(vertices, corners.values[origins]))[:, :2].tolist()
    edges, found = (corner - origins[corner]).reshape(-1, 2).tolist(), list[Sequence[int]]()
    runs = np.stack([corners.starts, corners.counts, outlines.starts, outlines.counts], axis=1)
    counts = []
    for start, count, first_edge, edge_count in runs.tolist():
        own = delaunay(points[start : start + count], edges[first_edge : first_edge + edge_count]) if count > 2 else ()
        found += own
        counts.append(len(own))
    triangles = np.array(found, np.intp).reshape(-1, 3) + corners.starts.repeat(counts)[:, None]

    # Outlines part the triangles into groups. Those on their left are inside.
    start, end, (tail, head) = triangles.ravel(), triangles[:, [1, 2, 0]].ravel(), corner.reshape(-1, 2).T
    sides, outline = packed_keys(start, end), packed_keys(tail, head)
    left, right = np.isin(sides, outline), np.isin(packed_keys(end, start), outline)
    across = find(sides, packed_keys(end, start))
    inner = np.flatnonzero((across >= 0) & ~left & ~right)
    group = components(len(triangles), inner // 3, across[inner] // 3)
    return corners.values[triangles[(sum_by(group.repeat(3), 1.0 * left - right, 0) > 0)[group]]]


def _spaced_out(vertices: Array, triangles: Array) -> Array:
    """Merge each vertex into an earlier one that is too close, and keep at most two triangles at each edge."""
    used = np.unique(triangles)
    boxes = point_boxes(take(vertices, used))
    one, other = (used[rows] for rows in aabb_overlaps(grown(boxes, SPACING), boxes))
    close = (one < other) & (poly.norm(take(vertices, one) - take(vertices, other)) < SPACING)
    merged = list(range(len(vertices)))
    for earlier, later in zip(one[close].tolist(), other[close].tolist(), strict=True):
        if merged[earlier] == earlier and merged[later] == later:
            merged[later] = earlier
    triangles = np.array(merged, np.intp)[triangles]
    triangles = triangles[(triangles != triangles[:, [1, 2, 0]]).all(axis=1)]
    corners = take(vertices, triangles.ravel()).reshape(-1, 3, 3)
    areas = poly.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2]
    keys = edge_keys(triangles.ravel(), triangles[:, [1, 2, 0]].ravel())
    order = np.lexsort((-areas.repeat(3), keys))
    third = order[2:][keys[order[2:]] == keys[order[:-2]]]
    return triangles[~flags(third // 3, len(triangles))]


def _links(ground: Ground, at_door: Array, leaves: Leaves, agent: Agent) -> DoorLinks:
    """One across each gap that a door has left in the mesh, as near the door's middle as can be."""
    source, target = ground.moves.floors.T
    within = at_door[source] & at_door[target]
    gap = components(len(at_door), source[within], target[within])
    door, floor = ground.door_floors.T
    first = group_rows(door, gap[floor])[1]
    gates = ground.moves[at_door[source] & ~at_door[target]]
    link, gate = matches(gap[floor[first]], gap[gates.floors[:, 0]])
    gates, leaf = gates[gate], leaves[door[first[link]]]

    along, offset = gates.left - gates.right, (leaf.center - gates.right) * (1, 1, 0)
    share = (poly.dot(offset, along) / poly.dot(along[:, :2], along[:, :2])).clip(0, 1)
    outward = poly.unit(quarter_turned(along))
    points = gates.right + along * share[:, None] + outward * _DOOR_GAP
    through = poly.dot(outward, leaf.axes[:, 2])
    usable = np.flatnonzero(np.abs(through) > 0.5)
    side = 2 * link[usable] + (through[usable] > 0)
    best = usable[best_of_groups(side, -poly.norm((points - leaf.center)[usable, :2]).round(4))]
    second = np.flatnonzero(~run_heads(link[best]))
    ends = np.stack([points[best[second - 1]], points[best[second]]], axis=1)
    ends = ends[np.sort(group_rows(*ends.reshape(-1, 6).round(3).T)[1])]

    link, door = Obstacles(leaves.pieces.values, agent, leaves.pieces.owners).hits(ends[:, 0], ends[:, 1])
    distinct = group_rows(link, door)[1]
    doors = Ragged.grouped(door[distinct], link[distinct], len(ends))
    return DoorLinks(ends, doors, Ragged(np.minimum(2 * agent.radius / leaves.size[doors.values, 0], 1), doors.counts))
