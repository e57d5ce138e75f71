"""Giving materials, the sky's among them, to the faces of brushes."""

from collections.abc import Iterable, Sequence
from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Context, Image, Material, Object, Scene
from bpy_extras.node_shader_utils import PrincipledBSDFWrapper

from ...core.arrays.indexing import Array
from ...core.geometry.tolerances import TOUCH
from ...core.level.graph import Graph, is_sky
from ...core.modelling.flat_faces import alike_faces
from ...core.modelling.picking import WallHit, wall_at
from ...core.problems.errors import HammeriteError
from ..meshes import materials_by_name, read_column
from ..rebuild import rebuild
from ..storage.generated import expecting_material
from ..units import metres_per_unit
from .brushes import editable_brushes, is_opening
from .editing import base_brush, brush_to_edit, check_editable, copy_of_mesh, face_at, flat_region, plane_of, to_metres
from .looks import wall_material

SPREADS = (
    ("WALL", "Wall", "Only the wall that is clicked", 0),
    ("ALIKE", "Alike", "All its brush's upright walls, or all its floors, or all its ceilings", 1),
    ("BRUSH", "Brush", "All its brush's faces, but for sky", 2),
    ("MATERIAL", "Replace", "Every wall in the level that has the same material", 3),
)
SKY_COLOUR = (0.35, 0.6, 1.0, 1.0)
_FACING_UP = 0.5
_MATT = 0.9


def sky_material() -> Material:
    """The file's first sky material, made if there is none."""
    material = next((each for each in bpy.data.materials if is_sky(each.name)), None)
    if material is None:
        material = wall_material("sky_day")
        material.diffuse_color = SKY_COLOUR
    return material


def image_materials(paths: Iterable[str]) -> list[Material]:
    """A new wall material for each image file, a metre wide and in its own proportions. One bad file makes none."""
    images = [_image(path) for path in paths]
    return [_material_showing(image) for image in images]


def _image(path: str) -> Image:
    try:
        image = bpy.data.images.load(path, check_existing=True)
    except RuntimeError as error:
        raise HammeriteError(f'"{path}" cannot be read') from error
    if not all(image.size):
        if not image.users:
            bpy.data.images.remove(image)
        raise HammeriteError(f'"{path}" is not an image')
    return image


def _material_showing(image: Image) -> Material:
    material = wall_material(bpy.path.display_name_from_filepath(image.filepath))
    material.use_fake_user = True  # or saving would drop those that are on no wall yet
    wrapper: Any = PrincipledBSDFWrapper  # its stubs know no arguments
    surface = wrapper(material, is_readonly=False)
    surface.base_color_texture.image, surface.roughness = image, _MATT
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
    context: Context, point: Sequence[float], normal: Sequence[float], material: Material | None, spread: str = "WALL"
) -> Object:
    """Give a material to the brush face that makes the wall at a point, and as far as one of ``SPREADS`` says.

    The point is in scene units, and the normal points from the room into the wall. Return the brush.
    """
    if spread not in (names := [name for name, *_ in SPREADS]):
        raise HammeriteError(f"A material has no spread {spread!r}. Choose from {', '.join(names)}.")
    graph = rebuild(context)
    hit = wall_at(graph, np.array(point) * metres_per_unit(context.scene), np.array(normal))
    obj = brush_to_edit(context.scene, hit.source)
    if spread == "MATERIAL":
        replace_material(context.scene.objects, material_of(graph, hit.wall), material)
        return obj
    faces = faces_to_texture(context.scene, obj, hit, spread)
    with expecting_material(context, material, point):
        _slot_for(obj, material)
    paint_faces(obj, faces.tolist(), material)
    return obj


def faces_to_texture(scene: Scene, obj: Object, hit: WallHit, spread: str) -> Array:
    """Those of the brush that makes a wall. Sky takes a material only when it is that wall itself."""
    if spread == "WALL":
        matrix = to_metres(scene, obj)
        mesh = copy_of_mesh(obj)
        region = flat_region(face_at(obj, mesh, matrix, hit.point, hit.normal, 3 * TOUCH), matrix)
        return np.array([face.index for face in region])
    brush = base_brush(scene, obj)
    return without_sky(obj, alike_faces(brush, -hit.normal) if spread == "ALIKE" else np.arange(len(obj.data.polygons)))


def without_sky(obj: Object, faces: Array) -> Array:
    skies = [number for number, slot in enumerate(obj.material_slots) if is_sky(slot.name)]
    return faces[~np.isin(read_column(obj.data.polygons, "material_index", np.int32)[faces], skies)]


def replace_material(objects: Iterable[Object], old: Material | None, new: Material | None) -> None:
    """On the brushes among these objects. None stands for bare walls, but an opening's go on following their wall."""
    for obj in editable_brushes(objects):
        if obj.type == "MESH" and obj.data.is_editable and (old or not is_opening(obj)):
            if not (old or obj.material_slots):
                obj.data.materials.append(new)
            for slot in obj.material_slots:
                if slot.material == old:
                    slot.material = new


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
