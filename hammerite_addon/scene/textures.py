"""What the shell's textures depend on besides a brush's shape, as Blender's data holds it."""

from collections.abc import Sequence

import bpy
import numpy as np
from bpy.types import Material, Mesh, Object

from ..core.arrays.indexing import Array
from ..core.modelling.projection import Alignments
from .kinds import kind_of
from .meshes import read_column

_ROWS, _LOCKED = ("hammerite_u", "hammerite_v"), "hammerite_locked"
"""Face attributes, so that they follow the faces through Edit Mode and modifiers."""

Size = tuple[float, float]


def texture_size(material: Material | None) -> Size:
    """The metres that one repeat covers."""
    if material is None or not material.is_property_set("hammerite_texture"):
        return 1.0, 1.0
    width, height = material.hammerite_texture.size
    return round(width, 6), round(height, 6)


def sized_materials() -> dict[str, Size]:
    """Those whose size is not a square metre, by the names that the graph has for them."""
    return {each.name_full: size for each in bpy.data.materials if (size := texture_size(each)) != (1, 1)}


def texture_sizes(names: Sequence[str], sized: dict[str, Size] | None = None) -> Array:
    """(names, 2). To ask many times, give what ``sized_materials`` returned."""
    sized = sized_materials() if sized is None else sized
    return np.array([sized.get(name, (1.0, 1.0)) for name in names])


def materials_of(obj: Object) -> tuple[str, ...]:
    """The name in each slot, or "". An opening's first two slots, while empty, have those of its wall and floor."""
    names = [material.name_full if (material := slot.material) else "" for slot in obj.material_slots]
    if "" in names[:2] and kind_of(obj.original) == "AIR" and (settings := obj.original.hammerite).passage:
        opening = settings.modelling.opening
        linings = (_in_library_of(obj.original, name) for name in (opening.reveal, opening.threshold))
        names[:2] = [own or lining for own, lining in zip(names, linings, strict=False)]
    return tuple(names)


def _in_library_of(obj: Object, name: str) -> str:
    """A linked opening noted a material by the name that it has in their own file."""
    library = obj.library or (obj.type == "MESH" and obj.data.library)
    material = bpy.data.materials.get((name, library.filepath)) if library else None
    return material.name_full if material else name


def has_alignments(mesh: Mesh) -> bool:
    return _LOCKED in mesh.attributes


def read_alignments(mesh: Mesh) -> Alignments:
    """Of a mesh that is not in Edit Mode."""
    count = len(mesh.polygons)
    change, locked = np.zeros((count, 2, 3)), np.zeros(count, bool)
    for row, name in enumerate(_ROWS):
        if attribute := _face_attribute(mesh, name, "FLOAT_VECTOR"):
            change[:, row] = np.nan_to_num(read_column(attribute.data, "vector", np.float32, 3))
    if attribute := _face_attribute(mesh, _LOCKED, "BOOLEAN"):
        locked = read_column(attribute.data, "value", bool)
    return Alignments(change, locked)


def evaluated_alignments(evaluated: Object) -> Alignments | None:
    """None for a brush whose textures are all aligned with the world."""
    if evaluated.type != "MESH":
        return None
    if not evaluated.data.is_editmode:
        return read_alignments(evaluated.data) if has_alignments(evaluated.data) else None
    try:
        return read_alignments(mesh) if has_alignments(mesh := evaluated.to_mesh()) else None
    finally:
        evaluated.to_mesh_clear()


def write_alignments(mesh: Mesh, alignments: Alignments) -> None:
    """A mesh that is all aligned with the world keeps no attributes."""
    for name in (*_ROWS, _LOCKED):
        if name in mesh.attributes:
            mesh.attributes.remove(mesh.attributes[name])
    if alignments.locked.any() or np.abs(alignments.change).max(initial=0) > 1e-6:
        for row, name in enumerate(_ROWS):
            values = alignments.change[:, row].astype(np.float32).ravel()
            mesh.attributes.new(name, "FLOAT_VECTOR", "FACE").data.foreach_set("vector", values)
        mesh.attributes.new(_LOCKED, "BOOLEAN", "FACE").data.foreach_set("value", alignments.locked)
    mesh.update_tag()


def _face_attribute(mesh: Mesh, name: str, data_type: str) -> bpy.types.Attribute | None:
    attribute = mesh.attributes.get(name)
    return attribute if attribute and (attribute.domain, attribute.data_type) == ("FACE", data_type) else None
