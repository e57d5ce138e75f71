"""Seeded buildings, whose rooms and openings are known from how they were laid out."""

import numpy as np
import pytest

from hammerite_addon.core.finding.air import triangles_of
from support.buildings import KINDS, as_level, building, faults, roughened
from support.finding import found_graph, walled


def points_on(brushes, count):
    triangles, rng = np.concatenate([triangles_of(brush) for brush in brushes]), np.random.default_rng(0)
    areas = np.linalg.norm(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]), axis=1)
    chosen = triangles[rng.choice(len(areas), count, p=areas / areas.sum())]
    return np.einsum("nc,ncx->nx", rng.dirichlet(np.ones(3), count), chosen)


def assert_no_leaks(graph, made, level):
    """No air is on any wall or floor, so no line through the air crosses one."""
    walls = [mesh for mesh, (_, _, thin) in zip(level.meshes, made.boxes, strict=False) if thin is not None]
    points = points_on(walls, 20_000)
    assert not points[graph.rooms_at(points) > 0].tolist()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("seed", "bays", "storeys", "degrees"), [(1, (3, 3), 1, 0), (2, (2, 2), 3, 37.3)])
def test_each_room_and_opening_is_found_and_nothing_leaks(kind, seed, bays, storeys, degrees):
    made = building(seed, bays, storeys)
    entries = as_level(made, kind, seed, degrees, offset=(degrees * 10, -degrees, 3))
    graph = found_graph(level := walled(entries))
    assert not list(faults(graph, entries["expected"]))
    assert len(graph.rooms) == len(made.rooms) + 1
    if level.meshes:
        assert_no_leaks(graph, made, level)


def test_rough_walls_do_not_leak_either():
    made = building(3, (2, 2), 1)
    entries = roughened(as_level(made, "kit", 3, 60), spacing=0.5, height=0.12)
    graph = found_graph(level := walled(entries))
    assert_no_leaks(graph, made, level)
    rooms = [set(graph.rooms_at(np.array(points))) for points in entries["expected"]["rooms"].values()]
    assert [len(each) for each in rooms] == [1] * len(rooms)
    assert len(set.union(*rooms) - {0}) == len(rooms)
    assert graph.portals.aperture.all()
    for opening in entries["expected"]["openings"]:
        near = np.linalg.norm(graph.portals.center - opening["center"], axis=1) < 1
        assert 0.6 < graph.portals.area[near].sum() / opening["area"] < 1.2
