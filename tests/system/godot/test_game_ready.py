"""The navigation mesh, the occluder and the lightmap UVs, as Godot uses them."""

import numpy as np
import pytest
import shapely

from hammerite_addon.core.formats.glb import Glb


@pytest.fixture(scope="module")
def found(probe):
    return probe("game_ready.gd")


def test_a_path_ends_at_the_first_door_that_is_not_open_enough(found):
    ends = {state: path[-1][0] for state, path in found["paths"].items()}
    assert ends == pytest.approx(
        {"shut": 0.1, "ajar": 8.1, "open": 13.4, "shut_again": 0.1, "regardless": 13.4}, abs=0.02
    )


def test_a_path_goes_through_the_doorways_and_up_the_stairs(found):
    x, y, z = np.transpose(found["paths"]["open"])
    assert np.interp([0.15, 8.15], x, z) == pytest.approx([2.5, 0], abs=0.2)
    assert np.interp([5, 11.5, 13.4], x, y) == pytest.approx([0, 1, 1.8], abs=0.2)
    assert np.hypot(np.diff(x), np.diff(z)).sum() < 19.5
    assert found["market"][-1] == pytest.approx([4.5, -3.2, 3], abs=0.2)


def test_triangles_are_joined_into_convex_polygons_that_cover_the_same_ground(found, project):
    glb = Glb.parse((project / "levels" / "market.glb").read_bytes())
    vertices, triangles = (glb.views[glb.record["views"][f"navigation_{name}"]] for name in ("vertices", "triangles"))
    corners = np.frombuffer(vertices, "<f4").reshape(-1, 3)[np.frombuffer(triangles, "<i4").reshape(-1, 3)]
    polygons = [shapely.Polygon(np.array(polygon)[:, ::2]) for polygon in found["polygons"]]
    assert len(polygons) < 0.7 * len(corners)
    assert shapely.area(polygons) == pytest.approx(shapely.area(shapely.convex_hull(polygons)))
    assert shapely.area(polygons).sum() == pytest.approx(shapely.area(shapely.polygons(corners[..., ::2])).sum())


def test_walls_occlude_but_windows_and_sky_do_not(found):
    assert found["occluder"] == {"wall": True, "window": False, "sky": False}


def test_the_meshes_that_rooms_were_found_between_occlude(found):
    assert found["own_walls"] == pytest.approx([1.9, 1.5, 1], abs=1e-4)


def test_each_room_and_wall_mesh_has_a_lightmap_of_its_own_at_five_texels_to_the_metre(found):
    assert {tuple(room) for room in found["lightmaps"]} == {(True, True, 5)}
