"""The shape of openings: which way each one leads, the box round it, and the surfaces that would seal it."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, find, flags, sum_by
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds
from ..geometry.polygons import Polygons
from ..geometry.rectangles import rectangles_around
from ..geometry.tolerances import ON_PLANE, TOUCH
from .graph import Graph
from .tables import Walls, WallState

EDGE_ON = 0.01
"""A face whose normal has less than this along an axis is not seen along it."""
_LEVEL = np.cos(np.radians(45.1))
_ASKEW = 0.5
_OFF_THE_MOUTH = 0.01
"""A section stays this far inside its passage, so that it cuts cells and does not run along their faces."""


class Mouths(Table):
    """Convex pieces of the surface where an opening gives onto a room. They face into that room."""

    polygon: Polygons
    normal: Array
    rooms: Array
    """(mouths, 2) rows: the room behind it, and the one that it faces."""
    side: Array
    """1 at the opening's front, -1 at its back, and 0 where a passage turns aside."""


class Frames(Table):
    """The box round each of some openings. It reaches from mouth to mouth, so it is flat where two rooms abut."""

    opening: Array
    """Rows of the graph's openings."""
    center: Array
    axes: Array
    """(frames, 3, 3): right, up and the way through from back to front, a right-handed frame."""
    size: Array
    """Along each axis."""
    in_floor: Array
    """Whether it lies within 45° of level. Its axes then follow its own sides."""
    rooms: Array
    """(frames, 2) rows of the rooms at its back and its front, or -1 where it leads to none."""
    neck: Array
    """(frames, 2) depths from the centre between which a flat section seals it, the lower first. With no such depths,
    as in a thin round wall or a passage that bends, the higher comes first."""
    mouths: Ragged[Mouths]


def frames(graph: Graph, openings: Array | None = None) -> Frames:
    """Of the openings in these rows, each listed once, or else of all."""
    openings = np.arange(len(graph.openings)) if openings is None else openings
    count, is_passage = len(openings), graph.openings.passages.counts[openings] > 0
    mouths = _mouths(graph, openings)
    pieces, owner = mouths.values, mouths.owners
    areas = poly.areas(pieces.polygon).round(6)
    normals = _ways_through(mouths, areas, kept_walls(graph, openings))
    facing = poly.dot(pieces.normal, take(normals, owner))

    # Two rooms that abut have one surface between them, which counts as the front.
    turn = (facing < 0) & ~is_passage[owner]
    pieces = Mouths(
        poly.reverse(pieces.polygon, turn),
        np.where(turn[:, None], -pieces.normal, pieces.normal),
        np.where(turn[:, None], pieces.rooms[:, ::-1], pieces.rooms),
        np.where(is_passage[owner], np.sign(facing) * (np.abs(facing) > EDGE_ON), 1).astype(np.int8),
    )
    rooms = np.full((count, 2), -1)
    for column, side in enumerate((-1, 1)):
        own = np.flatnonzero(pieces.side == side)
        largest = own[best_of_groups(owner[own], areas[own])]
        rooms[owner[largest], column] = pieces.rooms[largest, 1]
    rooms[~is_passage, 0] = pieces.rooms[largest[~is_passage[owner[largest]]], 0]

    mouths = Ragged(pieces, mouths.counts)
    corners = poly.points_by_row(pieces.polygon, mouths)
    in_floor = np.abs(normals[:, 2]) > _LEVEL
    right = poly.tangents(normals)[0]
    if in_floor.any():
        edges = take(poly.edge_vectors(pieces.polygon), in_floor[corners.owners])
        right[in_floor] = rectangles_around(corners[in_floor], edges, normals[in_floor]).along
    axes = np.stack([right, poly.cross(normals, right), normals], axis=1)
    box = bounds(Ragged(np.einsum("nij,nj->ni", take(axes, corners.owners), corners.values), corners.counts))
    center = np.einsum("nij,ni->nj", axes, (box[:, :3] + box[:, 3:]) / 2)
    neck = _necks(mouths, poly.planes_through(center, normals))
    return Frames(openings, center, axes, box[:, 3:] - box[:, :3], in_floor, rooms, neck, mouths)


def kept_walls(graph: Graph, openings: Array) -> Ragged[Walls]:
    """Of the passages of the openings in these rows: their reveals, and whatever stands in them."""
    passages = graph.openings.passages[openings]
    walls = graph.rooms.walls[passages.values]
    walls = walls.where(walls.values.state <= WallState.COVERED)
    return Ragged.grouped(walls.values, passages.owners[walls.owners], len(openings))


def seals(graph: Graph, frames: Frames, points: Array) -> tuple[Ragged[Polygons], Array]:
    """For each frame, the convex pieces of the surface nearest to its point that shuts the opening, and their depth.

    That is a flat section through the neck or, with no neck, the mouths of one side. The pieces face the front.
    """
    normals, (low, high) = frames.axes[:, 2], frames.neck.T
    margin = np.minimum(_OFF_THE_MOUTH, (high - low) / 2)
    wanted = poly.dot(points - frames.center, normals)
    depths = np.minimum(np.maximum(wanted, low + margin), high - margin)
    flat = np.flatnonzero(low < high)
    planes = poly.planes_through(frames.center + depths[:, None] * normals, normals)
    sections, cut = _sections(graph, frames.opening[flat], planes[flat])

    bent = np.flatnonzero(low >= high)
    mouths = frames.mouths[bent]
    pieces, owner = mouths.values, bent[mouths.owners]
    middles = poly.middles(pieces.polygon)
    nearest = best_of_groups(owner, -poly.norm(middles - take(points, owner)).round(6))
    near = pieces.side == pieces.side[nearest].repeat(mouths.counts)
    ends = poly.reverse(pieces.polygon[near], pieces.side[near] < 0)
    heights = poly.dot(middles - take(frames.center, owner), take(normals, owner))
    depths[bent] = sum_by(mouths.owners, heights * near, len(bent)) / sum_by(mouths.owners, near, len(bent))
    return Ragged.grouped(join([sections, ends]), join([flat[cut], owner[near]]), len(frames)), depths


def _mouths(graph: Graph, openings: Array) -> Ragged[Mouths]:
    """No row is empty, and the sides are yet to be found."""
    portals, passages = graph.openings.portals[openings], graph.openings.passages[openings]
    ends = graph.portal_rooms[portals.values]
    inner = flags(passages.values, len(graph.rooms))[ends]
    turn, outer = inner[:, 1], ~inner.all(axis=1)
    ends = np.where(turn[:, None], ends[:, ::-1], ends)

    apertures = graph.portals.links[portals.values[outer]]
    listed, links = np.flatnonzero(outer)[apertures.owners], apertures.values
    normals = links.plane[:, :3] * np.where(turn[listed], -1, 1)[:, None]
    found = [(poly.reverse(links.polygon, turn[listed]), normals, ends[listed], portals.owners[listed])]

    poking = np.flatnonzero(outer & ~graph.portals.aperture[portals.values])
    if len(poking):
        polygons, normals, pair = _pierced_walls(graph, ends[poking])
        found.append((polygons, normals, ends[poking[pair]], portals.owners[poking[pair]]))
    # A passage that lies wholly within other rooms, or meets only passages, has no mouth. Its widest face stands in.
    lost = np.flatnonzero(~flags(join([each[-1] for each in found]), len(openings)))
    walls = graph.rooms.walls[passages.values[passages.starts[lost]]]
    widest = walls.values[best_of_groups(walls.owners, poly.areas(walls.values.polygon).round(6))]
    found.append((widest.polygon, widest.plane[:, :3], ends[portals.starts[lost]], lost))
    polygons, normals, rooms, owners = (join(column) for column in zip(*found, strict=True))
    return Ragged.grouped(Mouths(polygons, normals, rooms, np.zeros(len(owners), np.int8)), owners, len(openings))


def _pierced_walls(graph: Graph, ends: Array) -> tuple[Polygons, Array, Array]:
    """For (n, 2) passages and the rooms that they poke into: the pieces of wall that each takes out of its room,
    facing into the room, their normals, and the row of ``ends`` that each is from.
    """
    rooms, hosts = graph.rooms, np.unique(ends[:, 1])
    removed, passages = rooms.walls[hosts], rooms.cells[ends[:, 0]]
    removed = removed.where(removed.values.state == WallState.INSIDE)
    host, walls, pair, cells = removed.owners, removed.values, passages.owners, passages.values
    boxes = bounds(walls.polygon), bounds(polyhedra.corners(cells))
    wall, cell = aabb_overlaps(*boxes, host, find(hosts, ends[pair, 1]))
    pieces, rows = poly.clip(walls.polygon[wall], polyhedra.planes_of(cells)[cell])
    wide = poly.widths(pieces) > TOUCH / 10
    return poly.reverse(pieces[wide]), -walls.plane[wall[rows[wide]], :3], pair[cell[rows[wide]]]


def _ways_through(mouths: Ragged[Mouths], areas: Array, walls: Ragged[Walls]) -> Array:
    """The mouths say roughly which way each opening leads. A passage leads exactly along its reveals."""
    count, normals = len(mouths), mouths.values.normal
    widest = take(normals, best_of_groups(mouths.owners, areas))
    alike = poly.dot(normals, take(widest, mouths.owners))
    ways = poly.unit(sum_by(mouths.owners, normals * (areas * alike * (np.abs(alike) > _ASKEW))[:, None], count))

    normals, owner = walls.values.plane[:, :3], walls.owners
    reveal = np.abs(poly.dot(normals, take(ways, owner))) < _ASKEW
    # A door hangs upright in an upright wall, even over a ramp.
    upright = np.abs(widest[:, 2]) < EDGE_ON / 10
    reveal &= ~upright[owner] | (np.abs(normals[:, 2]) < _ASKEW)
    weights = poly.areas(walls.values.polygon) * reveal
    spread = sum_by(owner, np.einsum("n,ni,nj->nij", weights, normals, normals).reshape(-1, 9), count).reshape(-1, 3, 3)
    # The direction that is most nearly square to all those normals. Where they leave a choice, the rough way decides.
    spread += ON_PLANE * (np.eye(3) - ways[:, :, None] * ways[:, None])
    spread[upright, 2, 2] += 1 + np.trace(spread[upright], axis1=1, axis2=2)
    lined = np.unique(owner)
    ways[lined] = np.linalg.eigh(spread[lined])[1][:, :, 0]
    ways[upright, 2] = 0
    # Which side is the front depends on no id or order, so it is the same after any edit.
    return poly.unit(ways) * np.where(ways @ (0.61, 0.79, 0.97) < 0, -1, 1)[:, None]


def _necks(mouths: Ragged[Mouths], middles: Array) -> Array:
    pieces, owner = mouths.values, mouths.owners
    nearest, furthest = poly.distance_ranges(pieces.polygon, np.arange(len(owner)), take(middles, owner))
    low = poly.highest(np.where(pieces.side < 0, furthest, -np.inf), mouths)
    high = poly.lowest(np.where(pieces.side > 0, nearest, np.inf), mouths)
    aside = (pieces.side == 0) & (furthest > low[owner] + TOUCH) & (nearest < high[owner] - TOUCH)
    sound = np.isfinite(high - low) & (high - low > 2 * TOUCH) & ~flags(owner[aside], len(mouths))
    return np.where(sound[:, None], np.column_stack([low, high]), (1.0, -1.0))


def _sections(graph: Graph, openings: Array, planes: Array) -> tuple[Polygons, Array]:
    """Where each listed opening's plane cuts the cells of its passages, and the position in the list of each piece."""
    passages = graph.openings.passages[openings]
    rooms = graph.rooms.cells[passages.values]
    cells, owner = rooms.values, passages.owners[rooms.owners]
    low, high = poly.distance_ranges(polyhedra.corners(cells), np.arange(len(cells)), take(planes, owner))
    # A plane between two cells belongs to the one behind it.
    met = (low < -ON_PLANE) & (high >= -ON_PLANE)
    cells, owner = cells[met], owner[met]
    cells = Ragged(cells.values.having(tag=np.zeros(len(cells.values), np.int8)), cells.counts)
    behind = polyhedra.split(cells, take(planes, owner), np.ones(len(cells), np.int8))[0]
    lids = behind.values.tag == 1
    return behind.values.polygon[lids], owner[behind.owners[lids]]
