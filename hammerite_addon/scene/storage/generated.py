"""The generated collection: the shell, cells and portals as a few merged meshes for each chunk of rooms.

The scene points at each object and collection that we made, and nothing else is ever changed or deleted. So a user's
own objects are safe in it, and so are their copies of ours.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import bpy
import numpy as np
from bpy.types import Collection, Context, Material, Object, Scene
from mathutils import Matrix

from ...core.arrays.indexing import Array
from ...core.arrays.table import Ragged
from ...core.carve import Carving
from ..backfaces import see_inside
from ..meshes import materials_by_name, read_attribute, rewrite_mesh, set_materials, write_mesh
from ..record.entries import has_graph
from ..session import session
from ..shading import write_shading
from ..sync.reader import read
from ..sync.watch import ignoring_changes, watch_of
from ..textures import sized_materials, texture_sizes
from ..units import metres_per_unit
from .chunk_meshes import CELLS, PORTALS, SHELL, SKY, UNLIT, ChunkMesh, ShownChunks
from .provisional import note_made, note_repainted

_ROOT = "Hammerite"
_FOLDERS = {
    SHELL: "Shell",
    SKY: "Shell",
    UNLIT: "Unlit Shell",
    CELLS: "Cells and Portals",
    PORTALS: "Cells and Portals",
}
_PLAIN = ".Hammerite Wall"
_SEAL = "hammerite_seal"
_CONTENT = "hammerite_content"
_CROWD = 1500
"""Among more brushes than this, ``rewrite_mesh`` is the quicker way."""
_Patterns = dict[tuple[str, tuple[str, ...]], Object]
"""An object that has just been made for each role and set of materials."""


@dataclass
class _Meshed:
    signatures: dict[str, str] = field(default_factory=dict)
    """Of each chunk's generated meshes."""


def generated_objects(scene: Scene) -> list[Object]:
    return [part.object for part in scene.hammerite.parts if part.object]


def unlit_collection(scene: Scene) -> Collection:
    """It holds the shell of the rooms that do not reach the sky. It is made if need be, so do not ask in draw code."""
    return _folder(scene, _FOLDERS[UNLIT])


def disown_if_shared(scene: Scene) -> None:
    """A linked copy of a scene starts out with the original's collection. Leave that to the original."""
    own = scene.hammerite.folders.get(_ROOT)
    if has_graph(scene) or own is None or own.collection is None:
        return
    others = (other.hammerite.folders.get(_ROOT) for other in bpy.data.scenes if other != scene and has_graph(other))
    if any(other and other.collection == own.collection for other in others):
        if own.collection.name in scene.collection.children:
            scene.collection.children.unlink(own.collection)
        scene.hammerite.folders.clear()
        scene.hammerite.parts.clear()


def update_collection(context: Context, carving: Carving) -> None:
    """Write again the meshes of the chunks that have changed, or that someone has deleted or edited."""
    scene, watch, scale = context.scene, watch_of(context.scene), metres_per_unit(context.scene)
    graph, chunks, sized = carving.graph, ShownChunks(carving), sized_materials()
    sizes_mark = zlib.crc32(repr(sized).encode()) if sized else 0
    wanted = {name: f"{mark ^ sizes_mark:x} {scale}" for name, mark in chunks.marks().items()}
    meshed = session.of_scene(scene, _Meshed)
    if not watch.generated_dirty and meshed.signatures == wanted:
        return
    brushes = carving.brushes or read(context, thorough=False).brushes
    with ignoring_changes(context.view_layer):
        found = _audit(scene) if watch.generated_dirty else meshed.signatures
        watch.generated_dirty = True
        stale = {name for name in wanted.keys() | found.keys() if wanted.get(name) != found.get(name)}
        slots = {(part.name, part.role): part.object for part in scene.hammerite.parts if part.name in stale}
        materials, sizes = materials_by_name(), texture_sizes(graph.materials, sized)
        patterns: _Patterns = {}
        crowded = len(graph.brushes) > _CROWD
        for name, meshes in chunks.meshes(stale, sizes, brushes):
            for mesh in meshes:
                obj = slots.pop((name, mesh.role), None) or _new_object(scene, name, mesh, patterns)
                _write(obj, mesh, scale, materials, f"{wanted[name]}|{len(meshes)}", crowded)
                watch.generated.add(obj.session_uid)
        _remove(scene, slots)
        watch.generated_dirty, meshed.signatures = False, wanted


@contextmanager
def expecting_material(context: Context, material: Material | None, point: Sequence[float]) -> Iterator[None]:
    """While a brush is given a slot for a material, give one to the shell at a point, in scene units, too.

    Blender works out the whole scene's dependencies again after any new slot, and would do so for each in turn.
    """
    with ignoring_changes(context.view_layer):
        for obj in generated_objects(context.scene) if material and len(bpy.data.objects) > _CROWD else ():
            spans = zip(obj.bound_box[0], point, obj.bound_box[6], strict=True)
            slots = obj.data.materials
            if slots and material not in slots[:] and all(low - 0.01 <= at <= high + 0.01 for low, at, high in spans):
                slots.append(material)
        yield


def _audit(scene: Scene) -> dict[str, str]:
    """Put back what was unlinked. Return the signature of each chunk, or "" unless its meshes are as we left them."""
    settings, seals = scene.hammerite, defaultdict(list)
    for index in reversed(range(len(settings.parts))):
        if settings.parts[index].object is None:
            settings.parts.remove(index)
    linked = set(scene.objects)
    for part in settings.parts:
        obj = part.object
        if obj not in linked:
            folder = _folder(scene, _FOLDERS[part.role])
            if obj.name not in folder.objects:
                folder.objects.link(obj)
        seal, _, checksum = obj.data.get(_SEAL, "").rpartition("|")
        intact = checksum == _checksum(obj.data) and obj.matrix_basis == Matrix.Identity(4)
        seals[part.name].append(seal if intact else "")
    watch_of(scene).generated = {part.object.session_uid for part in settings.parts}
    whole = {name for name, own in seals.items() if len(set(own)) == 1 and own[0].endswith(f"|{len(own)}")}
    return {name: own[0].partition("|")[0] if name in whole else "" for name, own in seals.items()}


def _checksum(mesh: bpy.types.Mesh) -> str:
    positions = read_attribute(mesh, "position", "vector", np.float32, (len(mesh.vertices), 3))
    slots = read_attribute(mesh, "material_index", "value", np.int32, len(mesh.polygons))
    return f"{_crc(positions, slots)} {len(mesh.materials)}"


def _crc(*arrays: Array) -> str:
    crc = 0
    for array in arrays:
        crc = zlib.crc32(np.ascontiguousarray(array).data, crc)
    return f"{crc:x}"


def _folder(scene: Scene, name: str) -> Collection:
    folders = scene.hammerite.folders
    entry = folders.get(name) or folders.add()
    if entry.collection is None:
        entry.name, entry.collection = name, bpy.data.collections.new(name)
        note_made(entry.collection)
        if name == _ROOT:
            see_inside()
    collection = entry.collection
    parent = scene.collection if name == _ROOT else _folder(scene, _ROOT)
    if collection.name not in parent.children and collection not in scene.collection.children_recursive:
        parent.children.link(collection)
    return collection


def _new_object(scene: Scene, chunk: str, content: ChunkMesh, patterns: _Patterns) -> Object:
    """To hide an object or to give a mesh a material, Blender looks at all objects, but not to copy one."""
    role = content.role
    if pattern := patterns.get((role, content.materials)):
        obj, mesh = pattern.copy(), pattern.data.copy()
        obj.data = mesh
        del mesh[_SEAL], mesh[_CONTENT]
    else:
        # Blender sorts each new name into its list, starting from the end.
        mesh = bpy.data.meshes.new(f"~{role}")
        obj = patterns[role, content.materials] = bpy.data.objects.new(f"~{role}", mesh)
        obj.hide_select, obj.visible_shadow = True, role != SKY
        obj.hide_viewport = obj.hide_render = role in (CELLS, PORTALS)
    note_made(mesh)
    note_made(obj)
    entry = scene.hammerite.parts.add()
    entry.name, entry.role, entry.object = chunk, role, obj
    _folder(scene, _FOLDERS[role]).objects.link(obj)
    return obj


def _write(
    obj: Object, part: ChunkMesh, scale: float, materials: dict[str, Material], seal: str, crowded: bool
) -> None:
    if obj.data.is_editmode:
        return
    if obj.data.users > 1:
        # A linked duplicate of it is the user's, and keeps the mesh as it is.
        obj.data = bpy.data.meshes.new(obj.name)
        note_made(obj.data)
    if obj.matrix_basis != Matrix.Identity(4):
        obj.matrix_basis = Matrix.Identity(4)
    mesh, points, wanted = obj.data, part.polygons, [materials.get(name) or _plain() for name in part.materials]
    was = mesh.pop(_SEAL, "")
    # Slots that fall out of use stay, since changing any makes Blender work out the scene's dependencies again.
    slots = list(mesh.materials)
    if not set(wanted) <= set(slots):
        slots = list(dict.fromkeys([*wanted, _plain()])) if crowded else wanted  # a new brush has no material
        set_materials(mesh, slots)
        note_repainted(mesh)
    numbers = dict(part.attributes)
    if wanted:
        numbers["material_index"] = np.array([slots.index(material) for material in wanted])[numbers["material_index"]]
    vertices = (points.values / scale).astype(np.float32)
    faces = Ragged(np.arange(len(vertices)), points.counts)
    corners = [*([] if part.uvs is None else [part.uvs]), *part.shading.values()]
    content = _crc(vertices, points.counts, *numbers.values(), *corners) + "".join(part.shading)
    checksum = was.rpartition("|")[2]
    if mesh.get(_CONTENT) != content or checksum != _checksum(mesh):
        write = rewrite_mesh if was and crowded else write_mesh
        write(mesh, vertices, faces, part.uvs, **numbers)
        write_shading(mesh, part.shading)
        checksum = _checksum(mesh)
    mesh[_CONTENT], mesh[_SEAL] = content, f"{seal}|{checksum}"


def _plain() -> Material:
    """For walls without a material, which Material Preview would show from behind too."""
    if (material := bpy.data.materials.get((_PLAIN, None))) is None:
        material = bpy.data.materials.new(_PLAIN)
        material.use_backface_culling = True
    return material


def _remove(scene: Scene, slots: dict[tuple[str, str], Object | None]) -> None:
    if not slots:
        return
    parts = scene.hammerite.parts
    for index in reversed([index for index, part in enumerate(parts) if (part.name, part.role) in slots]):
        parts.remove(index)
    objects = [obj for obj in slots.values() if obj]
    watch_of(scene).generated -= {obj.session_uid for obj in objects}
    bpy.data.batch_remove([*objects, *(obj.data for obj in objects if obj.data.users == 1)])
