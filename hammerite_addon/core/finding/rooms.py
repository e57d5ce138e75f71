"""The steps of finding rooms, and the choice of which air is a room at all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays.indexing import Array, flags, sum_by
from ..arrays.table import Ragged, join
from ..geometry import polygons as poly
from ..geometry.boxes import are_within
from ..level.brush import Brush
from ..problems.errors import HammeriteError
from ..steps import Steps, between
from .air import OpenAir, WalledLevel, area_vectors, find_air, moved, triangles_of
from .backs import without_backs
from .boundary import RoomAir, boundary_of
from .cracks import cut_round_gaps, find_cracks, find_slits, with_dead_ends, without_cavities
from .fitting import fit_rooms
from .leaks import way_out
from .looks import Origin, is_mesh, origin_of
from .merging import merge_pieces
from .openings import DoorLeaves, door_openings, find_openings
from .roofs import part_at_roofs, roof_exposures
from .space import CRACK_MOUTH, Space
from .splitting import cut
from .surfaces import BrushShape, surfaces_of
from .tracing import trace_rooms

WIDEST_OPENING = 6.5
SMALLEST_ROOM = 5.0
_HOLLOW = 0.7
"""Air with more of its walls seen from behind is the inside of something."""
_THIN = 0.15
"""So is air with less volume than this for each square metre of mesh round it."""
_HEADROOM = 1.8
_GROUND = 0.25
"""With this much more floor than ceiling in the level, some of it is ground."""


@dataclass(frozen=True)
class FoundRoom:
    surface: BrushShape
    """Its brush, in the space of the finding."""
    outdoors: bool
    exposure: float
    """To the weather, for a shelter such as a porch. Zero for any other room."""
    of_meshes: bool
    """Whether meshes stand where most of its brush's own walls are."""
    points: Array
    """In the world, one in each cell of its air."""
    volumes: Array
    """Of those cells."""


@dataclass(frozen=True)
class Finding:
    rooms: list[FoundRoom]
    matrix: Array
    """From the space of the rooms' surfaces to the world."""
    materials: tuple[str, ...]
    doorways: Array
    """For each door, the centre of the opening that it fills, or NaN."""
    leak: Array
    """The points of a way out into the void, or none."""
    leak_at: int
    """Which of those is in the hole."""


def find_rooms(
    level: WalledLevel, widest_opening: float = WIDEST_OPENING, smallest_room: float = SMALLEST_ROOM
) -> Steps[Finding]:
    """Rooms part at openings up to the width, and none is made of less than the volume."""
    air = yield from between(0, 0.45, find_air(level))
    space, inside = air.space, moved(np.array(level.inside, float).reshape(-1, 3), air.matrix)
    if level.meshes:
        space = yield from between(0.45, 0.47, without_backs(space, inside))
        space = yield from between(0.47, 0.48, without_cavities(space))
    space = yield from between(0.48, 0.48, cut_round_gaps(space, Origin.SOLID))
    cracks, faces = find_cracks(space)[1], space.faces
    mouths = ~space.is_wall & cracks[faces.cells].any(axis=1)
    if level.solids:  # meshes are grown, which closes theirs
        mouths |= find_slits(space, ~mouths, smallest_room)
    space = Space(space.cells, faces.having(tag=np.where(mouths, CRACK_MOUTH, faces.tag)))
    part = space.parts(~mouths)
    large = sum_by(part, space.volumes, 0) >= smallest_room
    in_play = (_holding(space, part, inside) if len(inside) else large)[part] & ~cracks
    yield 0.48

    openings = yield from between(0.48, 0.65, find_openings(space, in_play, widest_opening))
    with_doors, doorways = door_openings(space, _leaves(level.doors, air.matrix))
    # Where a door's hole is an opening too, the first to be cut is the one that counts.
    openings = join([with_doors, openings])
    space, parents = yield from between(0.65, 0.7, cut(space, openings.hole.cuts()))
    rooms = merge_pieces(space, openings, smallest_room)
    yield 0.72
    chosen = flags(rooms[in_play[parents]], rooms.max() + 1)
    steps = part_at_roofs(space, rooms, air.sky_looks, chosen, smallest_room)
    space, rooms, later = yield from between(0.72, 0.78, steps)
    in_play, cracks, part = (each[parents[later]] for each in (in_play, cracks, part))

    air = replace(air, space=space)
    kept, outside = _choose(air, rooms, part, in_play, inside, smallest_room)
    if not kept.any():
        raise HammeriteError(f"No air between these walls is as large as the smallest room, {smallest_room:g} m³")
    leak, leak_at = _leak(air, rooms, kept, outside, part, inside)
    rooms = with_dead_ends(space, _numbered(space, rooms, kept), cracks)
    yield 0.8
    found = yield from between(0.8, 1, _brushes(air, RoomAir(space, rooms)))
    back = np.linalg.inv(air.matrix)
    return Finding(found, back, air.materials, moved(doorways, back), moved(leak, back), leak_at)


def _holding(space: Space, labels: Array, points: Array) -> Array:
    """For each label of cells, whether one of the points is in it."""
    cells = space.cells_at(points)
    return flags(labels[cells[cells >= 0]], labels.max() + 1)


def _leaves(doors: Sequence[Sequence[Brush]], matrix: Array) -> DoorLeaves:
    rows = np.zeros((len(doors), 8))
    for row, door in zip(rows, doors, strict=True):
        triangles = moved(join([triangles_of(part) for part in door]), matrix)
        vectors = area_vectors(triangles)
        # The way that most of its surface faces.
        normal = np.linalg.eigh(vectors.T @ poly.unit(vectors))[1][None, :, 2]
        axes = np.concatenate([*poly.tangents(normal), normal])
        points = triangles.reshape(-1, 3) @ axes.T
        size = np.ptp(points, axis=0)
        row[:] = *(points.min(axis=0) + size / 2) @ axes, *normal[0], size[2], size[0] * size[1]
    return DoorLeaves(rows[:, :3], rows[:, 3:6], rows[:, 6], rows[:, 7])


def _choose(
    air: OpenAir, rooms: Array, part: Array, in_play: Array, inside: Array, smallest: float
) -> tuple[Array, Array]:
    """For each candidate, whether it is a room, and whether it is the space round the level."""
    space, count = air.space, rooms.max() + 1
    origin, rise = origin_of(space.faces.tag), space.faces.plane[:, 2]

    def area(chosen: Array) -> Array:
        return space.wall_areas(rooms, chosen)

    outside, floors = area((origin == Origin.BOUND) & (rise > -0.5)) > 0, area(rise < -0.5)
    room_part = np.zeros(count, np.intp)
    room_part[rooms] = part
    alone = np.bincount(room_part)[room_part] == 1
    held, volumes = _holding(space, rooms, inside), sum_by(rooms, space.volumes, 0)
    kept = flags(rooms[in_play], count) & ~outside & (held | ~alone | (volumes >= smallest))
    # Under a level, and in its closed boxes, there is air that nobody meant. It counts only if there is no
    # other, and one could stand in it.
    underneath = area(origin == Origin.BOUND) > floors / 2
    backs, walls = (space.wall_areas(part, each & (rise > -0.5)) for each in (origin == Origin.BACK, space.is_wall))
    hollow = backs > _HOLLOW * walls
    in_a_wall = volumes < _THIN * area(is_mesh(space.faces.tag))
    from_behind = area((origin == Origin.BACK) & (rise > -0.5)) > _HOLLOW * area(rise > -0.5)
    pocket = from_behind & (volumes < _HEADROOM * floors)
    doubtful = ~held & (underneath | in_a_wall | pocket | (hollow[room_part] & ~np.isin(room_part, room_part[outside])))
    kept &= ~doubtful if (kept & ~doubtful).any() else volumes > _HEADROOM * floors
    real = origin != Origin.BOUND
    if is_mesh(space.faces.tag[space.is_wall]).any() and not air.should_be_sealed:
        fronts = real & (origin != Origin.BACK)
        ground = area(fronts & (rise < -0.5)) - area(fronts & (rise > 0.5)) > (1 + _GROUND) * floors[kept].sum()
        return kept | (outside & ~pocket & (ground | np.isin(room_part, room_part[kept]))), outside
    # Solids are meant to be sealed, unless they stand on ground of their own.
    low = poly.middles(space.faces.polygon)[:, 2] < space.boxes[kept[rooms], 2].min(initial=np.inf) + _HEADROOM / 2
    yard = (area(real & low & (rise < -0.5)) > _GROUND * floors[kept].sum()) & (not air.should_be_sealed)
    return kept | (outside & (held | yard | ~kept.any())), outside


def _leak(air: OpenAir, rooms: Array, kept: Array, outside: Array, part: Array, inside: Array) -> tuple[Array, int]:
    space = air.space
    exits = (origin_of(space.faces.tag) == Origin.BOUND) & space.is_wall
    # The box round the level stands in for a floor that is missing.
    floorless = (space.wall_areas(rooms, exits) > 0) & kept & ~outside
    void = floorless | (outside & (~kept | air.should_be_sealed))
    leaking = kept[rooms] & np.isin(part, part[void[rooms]])
    # Ordinary meshes may be open, unless they have a sky of their own.
    if not leaking.any() or (len(air.meshes) and not air.should_be_sealed):
        return np.empty((0, 3)), 0
    cells = space.cells_at(inside)
    # From where play goes on if that is known, and from indoors if there is an indoors.
    scores = space.volumes * np.where(flags(cells[cells >= 0], len(space)), 1e6, 1) * np.where(outside[rooms], 1, 1e12)
    points, cells = way_out(space, int(np.argmax(scores * leaking)), exits)
    return points, int(np.argmax(np.append(outside[rooms[cells[:-1]]], True)))


def _numbered(space: Space, rooms: Array, kept: Array) -> Array:
    """Each cell's room or -1, counting the rooms from the lowest floor up, and along Y on each."""
    members = Ragged.grouped(space.boxes[:, :3], rooms, len(kept))
    corners = poly.lowest(members.values, members)[kept].round()
    numbers = np.full(len(kept), -1)
    numbers[kept] = np.lexsort(corners.T).argsort()
    return numbers[rooms]


def _brushes(air: OpenAir, rooms: RoomAir) -> Steps[list[FoundRoom]]:
    boundary = boundary_of(rooms)
    yield 0.05
    steps = fit_rooms(rooms, boundary, air.meshes) if len(air.meshes) else trace_rooms(rooms, boundary)
    skins = yield from between(0.05, 0.95, steps)
    walls = boundary[boundary.is_wall & (boundary.room >= 0)]
    sky = air.sky_looks[walls.face.tag]
    outdoors, meshes, divided = (
        sum_by(walls.room, walls.area * chosen, len(rooms.members))
        for chosen in (sky, walls.of_mesh, ~sky & (walls.origin == Origin.AIR))
    )
    exposures = roof_exposures(air.space, rooms.rooms, air.sky_looks).tolist()
    points, volumes = moved(air.space.middles, np.linalg.inv(air.matrix)), air.space.volumes
    found = []
    for row, surface in zip(skins.rooms.tolist(), surfaces_of(skins), strict=True):
        cells = rooms.members.row(row)
        if len(surface.faces):
            box = np.append(surface.vertices.min(axis=0), surface.vertices.max(axis=0))
            cells = cells[are_within(air.space.middles[cells], box[None])]
            of_meshes = bool(meshes[row] > divided[row])
            found.append(
                FoundRoom(surface, bool(outdoors[row]), exposures[row], of_meshes, points[cells], volumes[cells])
            )
    return found
