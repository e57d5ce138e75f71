"""Giving materials, the sky's among them, to the faces of brushes."""

from collections.abc import Iterable, Sequence
from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Context, Material, Object
from bpy_extras.node_shader_utils import PrincipledBSDFWrapper

from ...core.geometry.tolerances import TOUCH
from ...core.level.graph import Graph, is_sky
from ...core.modelling.picking import wall_at
from ...core.problems.errors import HammeriteError
from ..meshes import materials_by_name
from ..rebuild import rebuild
from ..storage.generated import expecting_material
from ..units import metres_per_unit
from .brushes import editable_brushes
from .editing import brush_to_edit, check_editable, copy_of_mesh, face_at, flat_region, plane_of, to_metres
from .looks import wall_material

SKY_COLOUR = (0.35, 0.6, 1.0, 1.0)
_FACING_UP = 0.5


def sky_material() -> Material:
    """The file's first sky material, made if there is none."""
    material = next((each for each in bpy.data.materials if is_sky(each.name)), None)
    if material is None:
        material = wall_material("sky_day")
        material.diffuse_color = SKY_COLOUR
    return material


def image_material(path: str) -> Material:
    """A new wall material that shows an image, a metre wide and in its own proportions."""
    try:
        image = bpy.data.images.load(path, check_existing=True)
    except RuntimeError as error:
        raise HammeriteError(f'"{path}" cannot be read') from error
    if not all(image.size):
        if not image.users:
            bpy.data.images.remove(image)
        raise HammeriteError(f'"{path}" is not an image')
    material = wall_material(bpy.path.display_name_from_filepath(path))
    wrapper: Any = PrincipledBSDFWrapper  # its stubs know no arguments
    wrapper(material, is_readonly=False).base_color_texture.image = image
    nodes = material.node_tree.nodes
    nodes.active = next(node for node in nodes if node.type == "TEX_IMAGE")  # which Solid shading shows
    material.hammerite_texture.size = 1, image.size[1] / image.size[0]
    return material


def _slot_for(obj: Object, material: Material | None) -> int:
    check_editable(obj)
    if not obj.material_slots:
        obj.data.materials.append(None)  # the other faces keep having none
    if material not in [slot.material for slot in obj.material_slots]:
        obj.data.materials.append(material)
    return [slot.material for slot in obj.material_slots].index(material)


def paint_faces(obj: Object, faces: Iterable[int], material: Material | None) -> None:
    """Give a material to the faces with these indices, in either mode."""
    slot = _slot_for(obj, material)
    targets = obj.data.polygons
    if obj.data.is_editmode:
        mesh = bmesh.from_edit_mesh(obj.data)
        targets = list(mesh.faces)
    for face in faces:
        targets[face].material_index = slot
    if obj.data.is_editmode:
        bmesh.update_edit_mesh(obj.data, loop_triangles=False, destructive=False)
    obj.data.update_tag()


def texture_wall(
    context: Context, point: Sequence[float], normal: Sequence[float], material: Material | None, whole: bool = False
) -> Object:
    """Give a material to the brush face that makes the wall at a point, or to all that brush's faces but the sky.

    The point is in scene units, and the normal points from the room into the wall. Return the brush.
    """
    hit = wall_at(rebuild(context), np.array(point) * metres_per_unit(context.scene), np.array(normal))
    obj = brush_to_edit(context.scene, hit.source)
    mesh, matrix = copy_of_mesh(obj), to_metres(context.scene, obj)
    if whole:
        faces = [face for face in mesh.faces if not _is_sky(obj, face.material_index)]
    else:
        faces = flat_region(face_at(obj, mesh, matrix, hit.point, hit.normal, 3 * TOUCH), matrix)
    with expecting_material(context, material, point):
        _slot_for(obj, material)
    paint_faces(obj, [face.index for face in faces], material)
    return obj


def material_of(graph: Graph, wall: int) -> Material | None:
    return materials_by_name().get(graph.materials[graph.rooms.walls.values.material[wall]])


def mark_sky(objects: Iterable[Object], clear: bool = False) -> int:
    """Make sky of the brushes' selected faces in Edit Mode, or else of those that face up. Return how many."""
    chosen = []
    for obj in editable_brushes(objects):
        mesh = copy_of_mesh(obj)
        if obj.data.is_editmode:
            faces = [face for face in mesh.faces if face.select]
        elif clear:
            faces = list(mesh.faces)
        else:
            outward = 1 if mesh.calc_volume(signed=True) > 0 else -1
            faces = [face for face in mesh.faces if outward * plane_of(face, obj.matrix_world)[1].z > _FACING_UP]
        if indices := [face.index for face in faces if not clear or _is_sky(obj, face.material_index)]:
            chosen.append((obj, indices))
    if not chosen:
        raise HammeriteError("No sky is selected" if clear else "Select a brush, or in Edit Mode some of its faces")
    for obj, indices in chosen:
        plain = next((slot.material for slot in obj.material_slots if not is_sky(slot.name)), None)
        paint_faces(obj, indices, plain if clear else sky_material())
    return sum(len(indices) for _, indices in chosen)


def _is_sky(obj: Object, slot: int) -> bool:
    return slot < len(obj.material_slots) and is_sky(obj.material_slots[slot].name)
