"""Raise to 3D: a tilemap's rooms and doorways as air brushes."""

from collections.abc import Iterator
from dataclasses import dataclass

import bpy
from bpy.types import Collection, Context, Object
from mathutils import Matrix

from ...core.arrays.indexing import Array
from ...core.problems.blame import about
from ...core.problems.errors import HammeriteError
from ...core.problems.limits import MOST_FACES_IN_A_BRUSH
from ...core.tiles.doorways import Doorways, find_doorways
from ...core.tiles.limits import MOST_RAISED
from ...core.tiles.packing import pack_rooms, unpack_rooms
from ...core.tiles.prisms import CEILING, footprints, prisms
from ...core.tiles.rooms import TileRooms
from ...core.tiles.tilemap import cells_holding
from ..doors.adding import remove_door
from ..modelling.materials import sky_material
from .doors import RaisedDoor, hang_doors
from .ownership import is_shared
from .placement import world_matrix
from .rooms import refresh
from .storage import layers_of, listed_tiles, solid_in
from .tilemaps import paused

_SKY = CEILING + 1
"""The material slot after those of the walls, floor and ceiling."""


@dataclass(frozen=True)
class _Space:
    """What one brush is to be."""

    id: int
    polygons: Array
    sky: bool


class _Parts:
    """The objects that were raised from a tilemap, by what each stands for.

    A copy of the tilemap lists them too, so only those that are still its children count.
    """

    def __init__(self, context: Context, tilemap: Object) -> None:
        self._context, self._tilemap = context, tilemap
        listed = {part.name: part.object for part in tilemap.hammerite.tilemap.raised}
        self.unused = {key: obj for key, obj in listed.items() if obj and obj.parent == tilemap}
        self._in_scene = set(context.scene.objects)
        placed = next((obj for obj in self.unused.values() if obj in self._in_scene), None)
        self._collection: Collection | None = placed.users_collection[0] if placed else None
        tilemap.hammerite.tilemap.raised.clear()

    def get(self, key: str, kind: str, **settings: object) -> Object:
        """The object for this key. Only a new one is given the kind and settings."""
        obj = self.unused.pop(key, None)
        if obj is None:
            obj = bpy.data.objects.new(key, bpy.data.meshes.new(key) if kind == "AIR" else None)
            obj.parent = self._tilemap
            for name, value in {"kind": kind, **settings}.items():
                setattr(obj.hammerite, name, value)
        if obj not in self._in_scene:
            if self._collection is None:
                self._collection = bpy.data.collections.new(f"{self._tilemap.name} 3D")
                self._context.scene.collection.children.link(self._collection)
            self._collection.objects.link(obj)
        part = self._tilemap.hammerite.tilemap.raised.add()
        part.name, part.object = key, obj
        return obj


def raise_tilemap(context: Context, tilemap: Object) -> tuple[int, int]:
    """Make or update the brushes and doors, and rebuild the level. Return how many rooms and doorways there are."""
    settings, rooms = tilemap.hammerite.tilemap, refresh(context, tilemap)
    upright = world_matrix(tilemap).col[2].xyz.length
    with about(tilemap.name):
        if not upright:
            raise HammeriteError("its Z scale is zero")
        doorways = _doorways(tilemap, rooms)
        _check_count(len(rooms.id), len(doorways.patches.id))
        halls, passages = list(_spaces(rooms, rooms.open)), list(_spaces(doorways.patches, doorways.outdoors))
    height, door_height = settings.height / upright, min(settings.door_height, settings.height) / upright

    with paused():
        parts, doors = _Parts(context, tilemap), []
        for space in halls:
            _shape(parts.get(f"Room {space.id}", "AIR"), space, height)
        for space in passages:
            is_new = f"Door {space.id}" not in parts.unused
            brush, door = parts.get(f"Doorway {space.id}", "AIR", passage=True), parts.get(f"Door {space.id}", "DOOR")
            _shape(brush, space, door_height)
            doors.append(RaisedDoor(door, brush, (*space.polygons[0].mean(axis=0), door_height / 2), is_new))
        settings.packed_doorways = pack_rooms(doorways.patches)
        hang_doors(context, doors, _remove(list(parts.unused.values())))
    if not tilemap.modifiers:
        # The cells' faces lie in the floors, and would flicker through them. The tiles are drawn all the same.
        tilemap.display_type, tilemap.visible_camera = "BOUNDS", False
    tilemap.update_tag()
    return len(halls), len(passages)


def _remove(objects: list[Object]) -> set[str]:
    """Return the names of the openings of the doors among them."""
    doors = [obj for obj in objects if obj.hammerite.kind == "DOOR"]
    names, rest = {door.hammerite.door.portal for door in doors}, set(objects) - set(doors)
    for door in doors:
        remove_door(door)
    bpy.data.batch_remove([*rest, *[obj.data for obj in rest if obj.type == "MESH" and not is_shared(obj.data)]])
    return names


def _doorways(tilemap: Object, rooms: TileRooms) -> Doorways:
    layers, packed = layers_of(tilemap), tilemap.hammerite.tilemap.packed_doorways
    marked, walls = (
        cells_holding(rooms.grid, layers, listed_tiles(tilemap, name)) for name in ("door_tiles", "wall_tiles")
    )
    return find_doorways(rooms, marked, walls & ~solid_in(tilemap), unpack_rooms(packed) if packed else None)


def _check_count(rooms: int, doorways: int) -> None:
    if not rooms:
        raise HammeriteError("it has no rooms to raise")
    if rooms + doorways > MOST_RAISED:
        raise HammeriteError(
            f"{rooms + doorways:,} rooms and doorways is over the limit of {MOST_RAISED:,} for raising"
        )


def _spaces(rooms: TileRooms, sky: Array) -> Iterator[_Space]:
    polygons = footprints(rooms)
    if 6 * polygons.counts.max(initial=0) > MOST_FACES_IN_A_BRUSH:
        intricate = rooms.id[polygons.counts.argmax()]
        raise HammeriteError(f"room {intricate} is over the limit of {MOST_FACES_IN_A_BRUSH:,} faces in a brush")
    for row, room_id in enumerate(rooms.id.tolist()):
        yield _Space(room_id, polygons.row(row), bool(sky[row]))


def _shape(brush: Object, space: _Space, height: float) -> None:
    if is_shared(brush.data):
        brush.data = brush.data.copy()
    mesh = brush.data
    vertices, faces, roles = prisms(space.polygons, height)
    while len(mesh.materials) <= _SKY:
        mesh.materials.append(None)
    if space.sky and not mesh.materials[_SKY]:
        mesh.materials[_SKY] = sky_material()
    mesh.clear_geometry()
    mesh.from_pydata(vertices, [], faces)
    mesh.polygons.foreach_set("material_index", [_SKY if space.sky and role == CEILING else role for role in roles])
    mesh.update()
    brush.matrix_parent_inverse, brush.matrix_basis = Matrix(), Matrix()
