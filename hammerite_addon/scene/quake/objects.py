"""The collections and objects of a map."""

from collections.abc import Iterator
from math import radians

import bpy
import numpy as np
from bpy.types import ID, Collection, Context, LayerCollection, Material, Mesh, Object

from ...core.arrays.indexing import Array
from ...core.arrays.table import Ragged
from ...core.quake.doors import roll_pitch_yaw
from ...core.quake.maps import QuakeMap, Solids
from ...core.quake.outline import Group, Outline, Thing
from ...core.quake.parsing import Entity
from ...core.quake.roles import Role
from ...core.steps import Steps
from ..meshes import set_materials, write_mesh
from ..objects import collection_for
from ..units import metres_per_unit
from .materials import size_in_pixels

_OBJECTS_IN_A_STEP = 100
_LONGEST_KEY = 63
"""In bytes, for a custom property of Blender's."""
_FEET_BELOW_ORIGIN = 24
"""Of a player, in map units."""
_PLAYER_STARTS = ("info_player_start", "info_player_deathmatch")


class Builder:
    """Everything that it makes is added to ``made``."""

    def __init__(self, context: Context, found: QuakeMap, materials: list[Material], made: list[ID]) -> None:
        self._context, self._map, self._materials, self._made = context, found, materials, made
        self._scale = 1 / metres_per_unit(context.scene)
        self._sizes = np.array([size_in_pixels(material) for material in materials]).reshape(-1, 2)
        self._plain_wall: Object | None = None

    def objects(self, outline: Outline) -> Steps[list[Object]]:
        """One for each of the outline's things."""
        # Meshes first: giving a mesh a material makes Blender look at every object.
        things, solids = outline.things, self._map.solids[outline.solids.values]
        shapes, objects = [], []
        for row, (start, count) in enumerate(zip(outline.solids.starts, outline.solids.counts, strict=True)):
            shapes.append(self._mesh(things[row].name, solids[start : start + count]))
            if row % _OBJECTS_IN_A_STEP == 0:
                yield 0.6 * row / len(things)
        collections = self._collections(outline.groups)
        for row, thing in enumerate(things):
            objects.append(self._brush(thing, *shapes[row]) if row < len(shapes) else self._point(thing))
            if thing.entity:
                _keep_keys(objects[-1], thing.entity)
            collections[thing.group].objects.link(objects[-1])
            if row % _OBJECTS_IN_A_STEP == 0:
                yield 0.6 + 0.4 * row / len(things)
        self._mark_player_start(things, objects)
        self._show(collections, outline.groups[0])
        return objects

    def _mesh(self, name: str, solids: Solids) -> tuple[Mesh, Array]:
        """Round its own middle, and where that is."""
        plain, faces = solids.mesh(), solids.faces.values
        # A middle that a float holds exactly keeps brushes on the map's grid exactly flush.
        middle = np.round((plain.vertices.min(axis=0) + plain.vertices.max(axis=0)) * 32) / 64
        textures, slots = np.unique(faces.texture, return_inverse=True)
        sizes = np.where(faces.in_pixels[:, None], self._sizes[faces.texture], 1) * (1, -1)
        mesh = bpy.data.meshes.new(_plain(name))
        self._made.append(mesh)
        set_materials(mesh, [self._materials[texture] for texture in textures])
        rings, uvs = Ragged(plain.corners, plain.face_sizes), faces.st.values / sizes[faces.st.owners]
        write_mesh(mesh, (plain.vertices - middle) * self._scale, rings, uvs, material_index=slots)
        return mesh, middle * self._scale

    def _brush(self, thing: Thing, mesh: Mesh, middle: Array) -> Object:
        if self._plain_wall and thing.role == Role.WALL:
            # Much quicker than giving a new object each of a solid's settings.
            self._made.append(obj := self._plain_wall.copy())
            obj.data, obj.name = mesh, _plain(thing.name)
        else:
            obj = self._new(thing, mesh)
            if thing.role == Role.WALL:
                obj.hammerite.kind, obj.hammerite.own_uvs = "SOLID", True
                self._plain_wall = None if thing.entity else obj
            else:
                obj.hammerite.found.no_wall = True
            if thing.role == Role.TOOL:
                obj.display_type, obj.hide_render = "WIRE", True
        obj.location = middle
        return obj

    def _point(self, thing: Thing) -> Object:
        assert thing.entity
        obj = self._new(thing, None)
        obj.empty_display_size = 0.25 * self._scale
        obj.location = np.multiply(self._map.origin(thing.entity) or (0, 0, 0), self._scale)
        obj.rotation_euler = roll_pitch_yaw(thing.entity)
        return obj

    def _new(self, thing: Thing, mesh: Mesh | None) -> Object:
        self._made.append(bpy.data.objects.new(_plain(thing.name), mesh))
        return self._made[-1]

    def _mark_player_start(self, things: list[Thing], objects: list[Object]) -> None:
        points = [(thing, obj) for thing, obj in zip(things, objects, strict=True) if thing.role is None]
        classes = {
            thing.entity.classname: obj for thing, obj in points[::-1] if thing.entity and not thing.group.omitted
        }
        if start := next((classes[name] for name in _PLAYER_STARTS if name in classes), None):
            start.hammerite.kind, start.empty_display_type = "PLAYER_START", "ARROWS"
            start.location.z -= _FEET_BELOW_ORIGIN / self._map.units_per_metre * self._scale
            start.rotation_euler = (0, 0, start.rotation_euler.z - radians(90))  # it faces +Y, and Quake's +X

    def _collections(self, groups: list[Group]) -> dict[Group, Collection]:
        """Not yet in the scene, so that Blender does not go through them for each object that is added."""
        collections: dict[Group, Collection] = {}
        for group in groups:
            collections[group] = bpy.data.collections.new(_plain(group.name))
            self._made.append(collections[group])
            _keep_keys(collections[group], group.entity)
            if group.parent:
                collections[group.parent].children.link(collections[group])
        return collections

    def _show(self, collections: dict[Group, Collection], root: Group) -> None:
        collection_for(self._context).children.link(collections[root])
        groups = {collection: group for group, collection in collections.items()}
        for layer in list(_layers(self._context.view_layer.layer_collection)):
            if group := groups.get(layer.collection):
                if group.hidden:
                    layer.hide_viewport = True
                if group.omitted:
                    layer.exclude = True


def _layers(top: LayerCollection) -> Iterator[LayerCollection]:
    for layer in top.children:
        yield layer
        yield from _layers(layer)


def _keep_keys(data: ID, entity: Entity) -> None:
    """As custom properties. Add-ons keep their settings in those too, so a key of the same name gets a prefix."""
    for key, value in entity.keys.items():
        if key and not key.startswith("_tb_"):
            known = data.bl_rna.properties.get(key := _plain(key))
            name = f"map_{key}" if known and known.is_runtime else key
            data[name.encode()[:_LONGEST_KEY].decode(errors="ignore")] = _plain(value)


def _plain(text: str) -> str:
    return text.replace("\0", " ")
