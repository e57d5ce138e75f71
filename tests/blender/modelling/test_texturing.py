import bpy
import numpy as np
from pytest import approx

from hammerite_addon.scene.modelling.looks import wall_material
from hammerite_addon.scene.modelling.materials import texture_wall
from hammerite_addon.scene.rebuild import rebuild
from hammerite_addon.scene.storage.generated import generated_objects
from support.modelling import two_rooms


def uv_at(point, facing):
    """As the generated shell has it, on the wall that faces that way."""
    rebuild(bpy.context)
    for mesh in (obj.data for obj in generated_objects(bpy.context.scene) if obj.data.uv_layers):
        for face in mesh.polygons:
            corners = np.array([mesh.vertices[each].co for each in face.vertices])
            near = (corners.min(axis=0) - 1e-4 <= point).all() and (point <= corners.max(axis=0) + 1e-4).all()
            if near and np.dot(face.normal, facing) > 0.99 * np.linalg.norm(facing):
                uvs = [mesh.uv_layers[0].uv[each].vector for each in face.loop_indices]
                spokes = np.column_stack([corners - point, np.ones(len(corners))])
                return np.linalg.lstsq(spokes, np.array(uvs), rcond=1e-5)[0][3]
    raise AssertionError("There is no such wall")


def test_a_material_has_a_size_in_metres(scene):
    two_rooms()
    brick = wall_material("Brick")
    texture_wall(bpy.context, (0, 6, 1), (0, 1, 0), brick)
    assert uv_at((3, 6, 1), (0, -1, 0)) == approx([3, 1])
    brick.hammerite_texture.size = 2, 0.5
    assert uv_at((3, 6, 1), (0, -1, 0)) == approx([1.5, 2])
    assert uv_at((3, 2, 0), (0, 0, 1)) == approx([3, 2])
