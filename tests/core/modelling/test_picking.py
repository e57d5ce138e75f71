import numpy as np
import pytest
from pytest import approx

from hammerite_addon.core.modelling.picking import wall_near, wall_on_ray, wall_outline
from hammerite_addon.core.modelling.snapping import plane_behind, plane_on_line
from support.levels import box, graph_of, moved, shift, turn

HALL, DEN = box("Hall", (0, 0, 0), (8, 6, 3)), box("Den", (8.4, 0, 0), (12, 6, 3))
PILLAR = box("Pillar", (3, 2, 0), (4, 3, 2), solid=True)
UP = np.array([0.0, 0, 1])


def test_a_ray_stops_where_marching_along_it_leaves_the_air():
    brushes = HALL, DEN, PILLAR, box("Door", (8, 2, 0), (8.4, 4, 2)), box("Bay", (6, 5, 1), (9, 8, 2))
    graph = graph_of(*[moved(brush, turn(25) @ shift(z=1)) for brush in brushes])
    rng, steps = np.random.default_rng(0), np.arange(0, 32, 0.004)
    for origin in rng.uniform((-6, -4, -3), (14, 14, 9), (25, 3)):
        aim = rng.uniform((0, 2, 1), (8, 9, 4)) - origin
        in_air = graph.rooms_at(origin + steps[:, None] * aim / np.linalg.norm(aim)) > 0
        exits, hit = steps[1:][in_air[:-1] & ~in_air[1:]], wall_on_ray(graph, origin, aim)
        assert hit.distance == approx(exits[0], abs=0.02) if len(exits) else hit is None


def test_a_hit_knows_its_room_and_whose_face_it_is():
    graph = graph_of(HALL, PILLAR)
    hit = wall_on_ray(graph, (1, 2.5, 1), (1, 0, 0))
    assert (hit.brush, hit.source, *hit.point, *hit.normal) == approx((1, 2, 3, 2.5, 1, 1, 0, 0))
    floor = wall_outline(graph, wall_on_ray(graph, (1, 1, 1), -UP))
    assert np.linalg.norm(floor[:, 0] - floor[:, 1], axis=1).sum() == approx(28 + 4)


def test_on_a_floorplan_the_nearest_wall_is_found_from_either_side():
    graph = graph_of(HALL, DEN)
    assert [wall_near(graph, np.array([x, 3, 1]), 0.5).point[0] for x in (7.9, 8.1, 8.3)] == approx([8, 8, 8.4])
    assert wall_near(graph, np.array([7, 3, 1]), 0.5) is None


def test_a_wall_looks_past_openings_to_the_room_behind_and_never_backwards():
    graph = graph_of(HALL, DEN, PILLAR, box("Door", (8, 2, 0), (8.4, 4, 2), passage=True))
    assert plane_behind(graph, wall_on_ray(graph, (7, 1, 1), (1, 0, 0))) == approx([-1, 0, 0, -8.4])
    assert plane_behind(graph, wall_on_ray(graph, (9, 1, 1), (1, 0, 0))) is None
    assert plane_behind(graph, wall_on_ray(graph, (3.5, 2.5, 2.5), -UP)) == approx([0, 0, 1, 3])


@pytest.mark.parametrize(
    ("drawn", "straighten", "wanted"), [(1.5, True, 0), (91, True, 90), (20, True, 20), (1, False, 1)]
)
def test_a_drawn_line_is_straightened(drawn, straighten, wanted):
    start = np.array([0.33, 0.47, 0])
    point, normal = plane_on_line(start, start + turn(drawn)[:3, 0], UP, straighten)
    assert normal == approx(turn(wanted)[:3, 1]) and point == approx(start + turn(drawn)[:3, 0] / 2)
