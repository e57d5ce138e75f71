"""Brushes and entities from the evaluated scene, instances included."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cache

import bpy
import numpy as np
from bpy.types import Depsgraph, Object

from ...core.arrays.indexing import Array, starts_of
from ...core.level.brush import Brush, Lighting, Mesh, Zone
from ...core.level.shading import joined_shading
from ...core.modelling.projection import Alignments, with_aligned_uvs
from ..kinds import BRUSH_KINDS, ENTITY_KINDS, kind_of
from ..meshes import read_mesh
from ..shading import read_shading
from ..textures import evaluated_alignments, materials_of, sized_materials, texture_sizes
from .identity import Identity

_END_OF_ID = 2**31 - 1
_NO_MESH = Mesh(np.empty((0, 3)), np.empty(0, int), np.empty(0, int), np.empty((0, 3), int), np.empty(0, int))


@dataclass
class _Draft:
    """A brush, and the instances that its modifiers put out."""

    identity: Identity
    brush: Brush
    own_uvs: bool
    alignments: Alignments | None
    extras: list[Brush] = field(default_factory=list)


@dataclass
class Harvest:
    """One pass over some of a scene's objects."""

    depsgraph: Depsgraph
    scale: float
    stand_ins: dict[int, Object]
    """The objects whose meshes to read in place of others', by the ``session_uid`` of those."""
    entities: list[tuple[Identity, Array]] = field(default_factory=list)
    animated: set[int] = field(default_factory=set)
    """The owners of brushes with keyframes or drivers. Blender does not report what those do to our settings."""
    _drafts: dict[tuple[int, tuple[int, ...]], _Draft] = field(default_factory=dict)
    """By owner and Blender's ``persistent_id``, which is empty for the owner itself."""
    _meshes: dict[tuple[int, bool], Mesh] = field(default_factory=dict)

    def add_object(self, obj: Object, kind: str) -> None:
        uid, evaluated = obj.session_uid, obj.evaluated_get(self.depsgraph)
        identity = Identity(uid, uid, obj.hammerite.generation)
        self._add(identity, (), obj, kind, evaluated, self._in_metres(evaluated.matrix_world))

    def add_instances(self, owners: Collection[int]) -> None:
        """Call this after the owners themselves have been added."""
        members = cache(lambda collection: list(collection.all_objects))
        for instance in self.depsgraph.object_instances:
            if not instance.is_instance or (owner := instance.parent.original).session_uid not in owners:
                continue
            evaluated, uid = instance.object, owner.session_uid
            source, path = evaluated.original, tuple(part for part in instance.persistent_id if part != _END_OF_ID)
            # An id lists the innermost instance first, so it ends with those of the instances that it is within.
            hosts = (self._drafts.get((uid, path[depth:])) for depth in range(1, len(path) + 1))
            host, kind = next(filter(None, hosts), None), kind_of(source)
            if host is not None and kind in ("NONE", "SOLID" if host.brush.solid else "AIR"):
                if evaluated.type == "MESH":
                    host.extras.append(self._shape(evaluated, self._in_metres(instance.matrix_world), host.own_uvs))
            elif kind != "NONE" and source != owner:
                identity = Identity(uid, source.session_uid, source.hammerite.generation, *_route(owner, path, members))
                self._add(identity, path, source, kind, evaluated, self._in_metres(instance.matrix_world))

    def brushes(self) -> list[tuple[Identity, Brush]]:
        found, sized = [], sized_materials()
        for draft in self._drafts.values():
            brush = _united(draft) if draft.extras else draft.brush
            if draft.alignments is not None:
                brush = with_aligned_uvs(brush, draft.alignments, texture_sizes(brush.materials or ("",), sized))
            found.append((draft.identity, brush))
        return found

    def _add(
        self, identity: Identity, path: tuple[int, ...], source: Object, kind: str, evaluated: Object, matrix: Array
    ) -> None:
        if kind in ENTITY_KINDS:
            self.entities.append((identity, matrix))
        elif kind in BRUSH_KINDS:
            if source.animation_data:
                self.animated.add(identity.owner)
            settings = source.hammerite
            own_uvs, (low, middle, high) = settings.own_uvs, settings.reverb if settings.override_reverb else (0.0,) * 3
            if source.session_uid in self.stand_ins:
                evaluated = self.stand_ins[source.session_uid].evaluated_get(self.depsgraph)
            brush = Brush(
                name=source.name,
                mesh=self._mesh(evaluated, own_uvs),
                matrix=matrix,
                solid=kind == "SOLID",
                order=settings.order,
                materials=materials_of(evaluated),
                lighting=Lighting[settings.lighting],
                zone=Zone[settings.zone],
                exposure=round(settings.exposure, 6),
                excluded=settings.excluded,
                passage=settings.passage,
                hide_walls=settings.hide_walls,
                reverb=(round(low, 6), round(middle, 6), round(high, 6)),
            )
            alignments = None if own_uvs else evaluated_alignments(evaluated)
            self._drafts[identity.owner, path] = _Draft(identity, brush, own_uvs, alignments)

    def _shape(self, evaluated: Object, matrix: Array, with_uvs: bool) -> Brush:
        return Brush("", self._mesh(evaluated, with_uvs), matrix, materials=materials_of(evaluated))

    def _mesh(self, evaluated: Object, with_uvs: bool) -> Mesh:
        if evaluated.type != "MESH":
            return _NO_MESH
        data = evaluated.data
        if data.is_editmode:
            try:
                return _shaded_mesh(evaluated.to_mesh(), with_uvs)
            finally:
                evaluated.to_mesh_clear()
        key = data.as_pointer(), with_uvs
        if key not in self._meshes:
            self._meshes[key] = _shaded_mesh(data, with_uvs)
        return self._meshes[key]

    def _in_metres(self, matrix: Array) -> Array:
        converted = np.array(matrix, float)
        if self.scale != 1:
            converted[:3] *= self.scale
        return converted


def _shaded_mesh(data: bpy.types.Mesh, with_uvs: bool) -> Mesh:
    mesh, shading = read_mesh(data, with_uvs), read_shading(data)
    return replace(mesh, attributes=shading) if shading else mesh


def _route(
    owner: Object, path: tuple[int, ...], members: Callable[[bpy.types.Collection], list[Object]]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """An instance's ``place`` and ``via``. Blender numbers it by its position in each collection, which edits shift."""
    holder, via = owner, []
    while path and holder.instance_type == "COLLECTION" and holder.instance_collection:
        holder, path = members(holder.instance_collection)[path[-1]], path[:-1]
        via.append(holder.session_uid)
    return (path, tuple(via)) if path else ((1,), tuple(via[:-1]))


def _united(draft: _Draft) -> Brush:
    """One mesh of all the parts, in the brush's own space."""
    to_brush = np.linalg.pinv(np.nan_to_num(draft.brush.matrix, posinf=0, neginf=0))
    parts = [draft.brush, *draft.extras]
    meshes, names = [part.mesh for part in parts], [part.materials or ("",) for part in parts]
    materials = list(dict.fromkeys(name for own in names for name in own))
    first_vertex = starts_of(np.array([len(mesh.vertices) for mesh in meshes]))
    first_corner = starts_of(np.array([len(mesh.corners) for mesh in meshes]))
    slots = [np.array([materials.index(name) for name in own]) for own in names]
    uvs = [np.zeros((len(mesh.corners), 2)) if mesh.uvs is None else mesh.uvs for mesh in meshes]
    world = np.concatenate([part.mesh.vertices @ part.matrix[:3, :3].T + part.matrix[:3, 3] for part in parts])
    united = Mesh(
        world @ to_brush[:3, :3].T + to_brush[:3, 3],
        np.concatenate([mesh.corners + start for mesh, start in zip(meshes, first_vertex, strict=True)]),
        np.concatenate([mesh.face_sizes for mesh in meshes]),
        np.concatenate([mesh.triangles.astype(int) + start for mesh, start in zip(meshes, first_corner, strict=True)]),
        np.concatenate([own.take(mesh.face_slots, mode="clip") for mesh, own in zip(meshes, slots, strict=True)]),
        np.concatenate(uvs) if any(mesh.uvs is not None for mesh in meshes) else None,
        joined_shading(meshes, [to_brush @ part.matrix for part in parts]),
    )
    return replace(draft.brush, mesh=united, materials=tuple(materials))
