"""The objects that are walls to a tilemap."""

from collections.abc import Iterator

import numpy as np
from bpy.types import Depsgraph, LayerCollection, Object, ViewLayer
from mathutils import Matrix

from ...core.arrays.indexing import Array
from ...core.tiles.colliders import covered_cells
from ...core.tiles.grid import Grid
from ..kinds import kind_of, may_instance
from ..meshes import read_column, read_positions
from ..sync.hidden import revealed
from .placement import world_matrix

_WITH_FACES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


class Cover:
    """Which cells a tilemap's colliders cover. It holds no Blender data."""

    def __init__(self) -> None:
        self._placing: object = None
        self._watched: set[int] = set()
        self._cells = b""

    def forget(self) -> None:
        self._placing = None

    def note_changes(self, objects: list[Object]) -> None:
        if self._watched and any(obj.session_uid in self._watched for obj in objects):
            self.forget()

    def cells(self, tilemap: Object, grid: Grid, depsgraph: Depsgraph) -> bytes:
        """A byte for each cell, or none without colliders. Their meshes are read only if they may have changed."""
        colliders = _colliders(tilemap, depsgraph.view_layer)
        if not colliders:
            self._placing, self._watched = None, set()
            return b""
        placing = grid, world_matrix(tilemap), {key: world_matrix(obj) for key, obj in colliders.items()}
        if placing != self._placing:
            self._cells = covered_cells(grid, _triangles_over(tilemap, colliders, depsgraph)).tobytes()
            self._placing, self._watched = placing, set(colliders)
        return self._cells


def layer_names(tilemap: Object) -> list[str]:
    return [name for part in tilemap.hammerite.tilemap.wall_layers.split(",") if (name := part.strip())]


def _colliders(tilemap: Object, view_layer: ViewLayer) -> dict[int, Object]:
    """By session id. Collections that are excluded from the view layer hold none."""
    names = layer_names(tilemap)
    members = _members(view_layer.layer_collection, names, False) if names else ()
    return {obj.session_uid: obj for obj in members if kind_of(obj) not in ("AIR", "TILEMAP") and not _moves(obj)}


def _members(layer: LayerCollection, names: list[str], listed: bool) -> Iterator[Object]:
    listed = listed or layer.name in names
    if listed and not layer.exclude:
        yield from layer.collection.objects
    for child in layer.children:
        yield from _members(child, names, listed)


def _moves(obj: Object) -> bool:
    marked = obj.is_property_set("hammerite") and obj.hammerite.tilemap.mover
    return marked or (obj.parent is not None and _moves(obj.parent))


def _triangles_over(tilemap: Object, colliders: dict[int, Object], depsgraph: Depsgraph) -> Array:
    """The triangles of the colliders and their instances, flattened onto the map."""
    instancers = {key: obj for key, obj in colliders.items() if may_instance(obj)}
    # A plain mesh is the same whether or not Blender evaluates it.
    disabled = [
        obj
        for obj in colliders.values()
        if (obj.modifiers or obj.type != "MESH") and not obj.evaluated_get(depsgraph).is_evaluated
    ]
    unseen = [obj for obj in instancers.values() if not obj.visible_get(view_layer=depsgraph.view_layer)]
    with revealed(depsgraph.view_layer, disabled, unseen):
        if disabled or unseen:
            depsgraph.update()
        to_map = world_matrix(tilemap).inverted_safe()
        parts = [_triangles(obj.evaluated_get(depsgraph), to_map @ world_matrix(obj)) for obj in colliders.values()]
        parts += [
            _triangles(instance.object, to_map @ instance.matrix_world)
            for instance in (depsgraph.object_instances if instancers else ())
            if instance.is_instance
            and instance.parent.original.session_uid in instancers
            and not _moves(instance.object.original)
        ]
    return np.concatenate([np.empty((0, 3, 2)), *parts])


def _triangles(obj: Object, matrix: Matrix) -> Array:
    mesh = obj.to_mesh() if obj.type in _WITH_FACES else None
    if mesh is None:
        return np.empty((0, 3, 2))
    points, corners = read_positions(mesh), read_column(mesh.loop_triangles, "vertices", np.uint32, 3)
    obj.to_mesh_clear()
    flatten = np.array(matrix, float)[:2]
    return (points @ flatten[:, :3].T + flatten[:, 3])[corners]
