"""What the shell brings to the glTF besides its shape."""

import runpy
from pathlib import Path

import bmesh
import bpy
import numpy as np
import pytest

from hammerite_addon.scene.rebuild import rebuild
from hammerite_addon.scene.storage.generated import generated_objects
from support.gltf import Gltf, y_up
from support.scenes import add_scatter

MARKET = Path(__file__).parents[3] / "examples" / "market.py"


@pytest.fixture
def export(scene, tmp_path):
    def run():
        bpy.ops.hammerite.export_gltf(filepath=str(tmp_path / "level.glb"))
        return Gltf(tmp_path / "level.glb")

    return run


def areas(triangles):
    triangles = np.pad(triangles, ((0, 0), (0, 0), (0, 3 - triangles.shape[2])))
    return np.linalg.norm(np.cross(*(triangles[:, 1:] - triangles[:, :1]).swapaxes(0, 1)), axis=1) / 2


def test_the_second_uv_map_is_a_lightmap_with_a_box_for_each_room(export):
    runpy.run_path(str(MARKET))["build"]()
    gltf = export()
    for room in (node for node in gltf.of_kind("room") if "mesh" in node):
        uvs, lightmap = gltf.corners(room, "TEXCOORD_1"), room["extras"]["lightmap"]
        own = (uvs - lightmap["box"][:2]) / lightmap["box"][2:]
        assert 0 < own.min() < own.max() < 1
        assert areas(own * lightmap["texels"]).sum() / areas(gltf.triangles(room)).sum() == pytest.approx(25, rel=0.1)
    assert all("TEXCOORD_1" not in each["attributes"] for sky in gltf.of_kind("sky") for each in gltf.primitives(sky))


def brush(name, kind, make, at=(0, 0, 0), scale=(1, 1, 1), **options):
    mesh, shape = bpy.data.meshes.new(name), bmesh.new()
    make(shape, **options)
    shape.to_mesh(mesh)
    obj = bpy.data.objects.new(name, mesh)
    obj.location, obj.scale, obj.hammerite.kind = at, scale, kind
    bpy.context.scene.collection.objects.link(obj)
    return obj


def shell_corners(value):
    """Of the generated shell, the position of each corner and ``value(mesh)`` there."""
    rebuild(bpy.context)
    meshes = [obj.data for obj in generated_objects(bpy.context.scene) if obj.data.uv_layers]
    points = [mesh.vertices[loop.vertex_index].co[:] for mesh in meshes for loop in mesh.loops]
    return np.array(points), np.array([each[:] for mesh in meshes for each in value(mesh)])


def exported_corners(gltf, attribute):
    rooms = [node for node in gltf.of_kind("room") if "mesh" in node]
    points, values = (np.concatenate([gltf.corners(room, name) for room in rooms]) for name in ("POSITION", attribute))
    return points.reshape(-1, 3) @ y_up(np.eye(3)).T, values.reshape(-1, values.shape[2])


def both_normals(export):
    points, normals = exported_corners(export(), "NORMAL")
    in_viewport = shell_corners(lambda mesh: [each.vector for each in mesh.corner_normals])
    return (points, normals @ y_up(np.eye(3)).T), in_viewport


def test_a_round_room_is_smooth_but_for_its_sharp_edges_even_where_a_doorway_cuts_it(export):
    tower = brush("Tower", "AIR", bmesh.ops.create_cone, cap_ends=True, segments=24, radius1=4, radius2=4, depth=3)
    tower.data.shade_smooth()
    tower.data.set_sharp_from_angle(angle=0.6)
    brush("Doorway", "AIR", bmesh.ops.create_cube, (4, 0.1, -0.3), (2, 1.3, 2), size=1)
    for points, normals in both_normals(export):
        radii = np.hypot(*points.T[:2])
        flat = np.abs(normals).max(axis=1) > 0.9999
        assert np.abs(normals[radii > 4.01]).max(axis=1) == pytest.approx(1, abs=1e-3)
        assert (~flat).sum() > 80
        assert normals[~flat] == pytest.approx(-(points * (1, 1, 0) / radii[:, None])[~flat], abs=0.005)
        assert (np.abs(normals[:, 2]) > 0.999).sum() >= 48
    tower.data.shade_flat()
    for points, normals in both_normals(export):
        assert (np.abs(np.cross(normals, points)[:, 2]) > 0.5).sum() > 80


def test_a_smooth_solid_keeps_its_normals_when_it_is_squashed_mirrored_and_half_buried(export):
    brush("Hall", "AIR", bmesh.ops.create_cube, (0, 0, 2), (10, 10, 4), size=1)
    ball = brush("Ball", "SOLID", bmesh.ops.create_icosphere, (0, 0, 0.2), (-2, 1, 1), subdivisions=4, radius=1)
    ball.data.shade_smooth()
    for points, normals in both_normals(export):
        on_ball = (np.abs(points).max(axis=1) < 3) & ~((points[:, 2] < 1e-4) & (normals[:, 2] > 0.999))
        wanted = (points[on_ball] - (0, 0, 0.2)) / (4, 1, 1)
        errors = np.abs(normals[on_ball] - wanted / np.linalg.norm(wanted, axis=1, keepdims=True)).max(axis=1)
        # A sliver of a tenth of a millimetre may count as part of the next face.
        assert (np.percentile(errors, [99, 100]) < [0.03, 0.2]).all()


def test_the_instances_that_a_brush_puts_out_keep_their_normals(export):
    brush("Hall", "AIR", bmesh.ops.create_cube, (2, 0, 0), (10, 10, 10), size=1)
    ball = brush("Ball", "NONE", bmesh.ops.create_icosphere, subdivisions=2, radius=1)
    ball.data.shade_smooth()
    row = brush("Row", "SOLID", bmesh.ops.create_cube, size=1)
    row.rotation_euler.x = 1
    add_scatter(row, ball, 2, apart=4)
    for points, normals in both_normals(export):
        radii = points - np.outer(points[:, 0] > 2, (4, 0, 0))
        on_ball = np.abs(np.linalg.norm(radii, axis=1) - 1) < 1e-3
        assert on_ball.sum() > 400
        assert normals[on_ball] == pytest.approx(radii[on_ball], abs=0.02)


def painted(points):
    """Not a plane, so that each of a flat wall's faces counts."""
    return np.column_stack([np.abs(points[:, :2]) / 4, points[:, 2] / 8 + 0.5, np.full(len(points), 0.5)])


@pytest.mark.parametrize("domain", ["POINT", "CORNER"])
def test_colours_and_a_second_uv_map_follow_the_faces_that_are_cut(export, domain):
    def grid(shape):
        bmesh.ops.create_cube(shape, size=6)
        bmesh.ops.subdivide_edges(shape, edges=shape.edges, cuts=1, use_grid_fill=True)

    mesh = brush("Hall", "AIR", grid).data
    brush("Pillar", "SOLID", bmesh.ops.create_cube, (1, 1, 0), (1, 1, 9), size=1)
    vertices = np.array([vertex.co for vertex in mesh.vertices])
    corners = vertices[[loop.vertex_index for loop in mesh.loops]]
    mesh.uv_layers.new(name="UVMap")
    mesh.uv_layers.new(name="Lightmap").uv.foreach_set("vector", np.float32(corners[:, 1:] / 7).ravel())
    mesh.color_attributes.new("Unused", "BYTE_COLOR", "POINT")
    paint = mesh.color_attributes.new("Dirt", "FLOAT_COLOR", domain)
    paint.data.foreach_set("color", np.float32(painted(vertices if domain == "POINT" else corners)).ravel())
    mesh.color_attributes.default_color_name = "Dirt"

    def colours(name):
        return lambda own: [each.color for each in own.attributes[name or own.color_attributes.default_color_name].data]

    gltf = export()
    for points, found in (
        exported_corners(gltf, "COLOR_0"),
        shell_corners(colours("")),
        shell_corners(colours("Dirt")),
    ):
        plain = (found > 0.999).all(axis=1)
        assert plain.any()
        assert np.abs(points[plain, :2] - 1).max() < 0.501
        assert found[~plain] == pytest.approx(painted(points[~plain]), abs=1e-3)
    exported, uvs = exported_corners(gltf, "TEXCOORD_2")
    in_viewport = shell_corners(lambda own: [each.vector for each in own.uv_layers["Lightmap"].uv])
    for points, found in ((exported, uvs * (1, -1) + (0, 1)), in_viewport):
        far = np.abs(points[:, :2] - 1).max(axis=1) > 0.6
        assert found[far] == pytest.approx(points[far, 1:] / 7, abs=1e-4)

    mesh.attributes["Dirt"].data.foreach_set("color", np.zeros(4 * len(mesh.attributes["Dirt"].data), np.float32))
    mesh.update()
    assert set(shell_corners(colours(""))[1].ravel()) == {0, 1}
