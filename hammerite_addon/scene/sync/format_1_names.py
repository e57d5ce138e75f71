"""The names of brushes that are appended or linked from a file of format 1, which kept them only in its record."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import ID, Mesh, Object, Text

from ...core.arrays.indexing import Array
from ...core.level.names import Label
from ...core.level.tracks import moved
from ..session import session
from ..units import metres_per_unit
from .labels import is_writable, read_labels, write_labels

ENTRY = "openings"


@dataclass(frozen=True)
class _Original:
    """An object as its own file has it."""

    name: str
    matrix: Array
    labels: tuple[Label, ...]


class _Files(dict[str, dict[str, list[_Original]]]):
    """By path, then by the name of each object's mesh: appending may rename both, but notes the mesh's old name."""


class _Lent(dict[object, tuple[Label, ...]]):
    """What linked objects were given, by their ``_marks``. Making one local leaves no note of its file."""


def token_of(name: str, corners: Sequence[Sequence[float]]) -> str:
    """The same here as when the file itself is opened, so that a level keeps what it did to a library's names."""
    return f"{zlib.crc32(name.encode()):08x}{zlib.crc32(json.dumps(corners).encode()):08x}"


def labels_of(obj: Object) -> tuple[Label, ...]:
    """Its own, or else those that its file has for it. Once it is local, it takes them over for good."""
    if (labels := read_labels(obj)) or not (mesh := _mesh_of(obj)):
        return labels
    lent = session.of_file(_Lent)
    if not is_writable(obj):
        if labels := _of_linked(obj.override_library.reference if obj.override_library else obj):
            lent.update(dict.fromkeys(_marks(obj), labels))
    elif (lent or mesh.library_weak_reference) and not obj.hammerite.has_own_names:
        labels = next(filter(None, map(lent.get, _marks(obj))), ())
        if labels or mesh.library_weak_reference:
            write_labels(obj, labels := labels or _of_appended(obj, mesh))
    return labels


def _marks(obj: Object) -> tuple[object, ...]:
    """Making an object local keeps it, or puts another of the same name in its place."""
    return obj.session_uid, (obj.name, obj.matrix_basis.copy().freeze())


def _of_linked(obj: Object | None) -> tuple[Label, ...]:
    if not (obj and obj.library and (mesh := _mesh_of(obj))):
        return ()
    originals = _originals(bpy.path.abspath(obj.library.filepath), mesh.name)
    return next((each.labels for each in originals if each.name == obj.name), ())


def _of_appended(obj: Object, mesh: Mesh) -> tuple[Label, ...]:
    origin, matrix = mesh.library_weak_reference, np.array(obj.matrix_basis)
    if not (originals := _originals(bpy.path.abspath(origin.filepath), origin.id_name.removeprefix("ME"))):
        return ()
    return max(originals, key=lambda each: (np.allclose(each.matrix, matrix), each.name == obj.name)).labels


def _mesh_of(obj: Object) -> Mesh | None:
    """An instancer is known by the first mesh that it shows."""
    shown = obj.instance_collection.all_objects if obj.instance_collection else ()
    return next((each.data for each in (obj, *shown) if each.type == "MESH"), None)


def _originals(path: str, mesh: str) -> list[_Original]:
    files = session.of_file(_Files)
    if path not in files:
        files[path] = defaultdict(list)
        # The file may have gone, or be the open one.
        with suppress(OSError, ValueError), _records_in(path) as records:
            for record in records:
                for name, original in _read(record):
                    files[path][name].append(original)
    return files[path].get(mesh, [])


@contextmanager
def _records_in(path: str) -> Iterator[list[Text]]:
    """Linked for a moment, each with its scene. Reading them into ``bpy.data.temp_data`` would crash Blender."""
    before = _linked_data()
    try:
        with bpy.data.libraries.load(path, link=True) as (there, here):
            here.texts = [name for name in there.texts if name.startswith(".Hammerite")]
        yield [record for record in here.texts if record and ENTRY in record and record.get("hammerite_scene")]
    finally:
        bpy.data.batch_remove(_linked_data() - before)


def _linked_data() -> set[ID]:
    kinds = (getattr(bpy.data, each.identifier) for each in bpy.data.bl_rna.properties if each.type == "COLLECTION")
    return {*bpy.data.libraries, *(block for blocks in kinds for block in blocks if block.library)}


def _read(record: Text) -> Iterator[tuple[str, _Original]]:
    scene = record["hammerite_scene"]
    objects = {obj.name: obj for obj in scene.objects if obj.library == record.library}
    rows = {key: (owner, source) for key, owner, source, *_ in json.loads(record["keys"])["brushes"]}
    to_metres, labels = np.diag([*[metres_per_unit(scene)] * 3, 1]), defaultdict(list)
    for entry in json.loads(record[ENTRY]):
        spaces = {}
        for key, pose in zip(entry["brushes"], entry["poses"], strict=True):
            owner, source = rows.get(key, ("", ""))
            if entry["name"] and owner in objects:
                spaces[owner] = pose["matrix"] if owner == source else to_metres @ _world_matrix(objects[owner])
        spaces = {owner: space for owner, space in spaces.items() if objects[owner].hammerite.passage} or spaces
        for owner, matrix in spaces.items():
            corners = moved(np.array(entry["corners"]), np.linalg.pinv(matrix)).tolist()
            labels[owner].append(Label(token_of(entry["name"], entry["corners"]), entry["name"], corners, len(spaces)))
    for name, obj in objects.items():
        if mesh := _mesh_of(obj):
            yield mesh.name, _Original(name, np.array(obj.matrix_basis), tuple(labels[name]))


def _world_matrix(obj: Object) -> Array:
    """Blender works it out only for objects in the open scene."""
    own = np.array(obj.matrix_basis)
    return _world_matrix(obj.parent) @ np.array(obj.matrix_parent_inverse) @ own if obj.parent else own
