from dataclasses import replace

import pytest

from hammerite_addon.core.finding.roofed import indoor_points
from hammerite_addon.core.level.brush import Lighting, Zone
from support.levels import box, graph_of

YARD = box("Yard", (0, 0, 0), (10, 10, 6), sky=True)
HALL = box("Hall", (10, 0, 0), (14, 4, 3))
CELLAR = box("Cellar", (13, 0, -2), (16, 4, 1))


def where(graph, column):
    return set(graph.room_brushes.name[column])


def test_the_reach_spreads_through_both_kinds_of_portal():
    graph = graph_of(YARD, HALL, CELLAR, box("Vault", (20, 0, 0), (22, 2, 2)))
    assert where(graph, graph.reaches_sky) == {"Yard", "Hall", "Cellar"}
    assert where(graph, graph.rooms.open_to_sky) == where(graph, graph.zone == Zone.EXTERIOR) == {"Yard"}


def test_an_interior_room_stops_the_reach():
    graph = graph_of(YARD, replace(HALL, lighting=Lighting.INTERIOR), CELLAR)
    assert where(graph, graph.reaches_sky) == {"Yard"}


def test_lighting_leaves_the_zone_alone():
    graph = graph_of(replace(YARD, lighting=Lighting.INTERIOR), replace(HALL, lighting=Lighting.EXTERIOR), CELLAR)
    assert where(graph, graph.reaches_sky) == {"Hall", "Cellar"}
    assert where(graph, graph.rooms.open_to_sky) == where(graph, graph.zone == Zone.EXTERIOR) == {"Yard"}


@pytest.mark.parametrize(("material", "is_open"), [("SKY_Night", True), ("skylight", False), ("my_sky_", False)])
def test_a_sky_material_is_known_by_its_name(material, is_open):
    assert graph_of(replace(YARD, materials=("", material))).rooms.open_to_sky.tolist() == [is_open]


def test_only_a_kept_wall_counts():
    roofed = graph_of(YARD, box("Roof", (-1, -1, 5), (11, 11, 7), solid=True))
    opened = graph_of(YARD, box("Loft", (0, 0, 6), (10, 10, 8)))
    assert not roofed.reaches_sky.any()
    assert not opened.reaches_sky.any()


def test_a_solid_may_bring_the_sky_face():
    assert graph_of(HALL, box("Lid", (11, 1, 2), (12, 2, 4), solid=True, sky=[4])).rooms.open_to_sky.all()


def test_each_room_is_judged_by_its_own_faces():
    graph = graph_of(box("Big", (0, 0, 0), (10, 10, 3)), box("Small", (8, 0, 0), (10, 2, 3), sky=True))
    assert where(graph, graph.rooms.open_to_sky) == {"Small"}


def test_rooms_in_a_solid_hut_are_sealed_from_the_yard():
    rooms = box("Front", (3, 3, 0), (5, 7, 2), order=1), box("Back", (5, 3, 0), (7, 7, 2), order=1)
    graph = graph_of(YARD, box("Hut", (2, 2, 0), (8, 8, 3), solid=True), *rooms)
    assert where(graph, graph.portal_rooms.ravel()) == where(graph, graph.zone == Zone.INTERIOR) == {"Front", "Back"}
    assert where(graph, graph.reaches_sky) == {"Yard"}


def test_exposure_follows_the_zone():
    graph = graph_of(YARD, replace(HALL, zone=Zone.SEMI_EXTERIOR, exposure=0.3), CELLAR)
    assert dict(zip(graph.room_brushes.name, graph.exposure, strict=True)) == {"Yard": 1, "Hall": 0.3, "Cellar": 0}


@pytest.mark.parametrize(("depth", "indoors"), [(0.5, False), (12, True)])
def test_only_a_deep_roof_in_a_room_with_sky_is_indoors(depth, indoors):
    roof = box("Roof", (-1, -1, 2.5), (depth, 21, 3), solid=True)
    graph = graph_of(box("Yard", (0, 0, 0), (20, 20, 6), sky=True), roof)
    assert (indoor_points(graph.rooms, graph.sky_materials)[0, 0] < depth) == indoors
