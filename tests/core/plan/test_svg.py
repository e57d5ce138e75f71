import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely

from hammerite_addon.core.level.brush import Lighting, Zone
from hammerite_addon.core.level.entities import Door, Entities
from hammerite_addon.core.plan.palette import OVERLAYS
from hammerite_addon.core.plan.svg import plan_svg
from hammerite_addon.core.problems.errors import HammeriteError
from support.doorways import CASES
from support.levels import box, graph_of

HOUSE = (
    box("Yard", (-8, 0, 0), (0, 6, 6), sky=True),
    box("Hall", (0, 1, 0), (8, 5, 3)),
    box("Pillar", (3, 2, 0), (4, 3, 3), solid=True),
    box("Porch", (-8, 6, 0), (-4, 8, 3), zone=Zone.SEMI_EXTERIOR),
    box("Cellar", (8, 1, 0), (12, 4, 3), lighting=Lighting.INTERIOR),
    box("Shaft", (12.02, 1, 0), (14, 3, 3), excluded=True),
)


def drawn(graph, **options):
    return ElementTree.fromstring(plan_svg(graph, **options).encode())


def rooms_in(svg):
    return {path.findtext("{*}title"): path for path in svg.find(".//*[@id='rooms']")}


def shape_of(path):
    """In metres, with Y up."""
    rings = [np.array(ring.split(), float).reshape(-1, 2) for ring in re.findall("M([^Z]*)Z", path.get("d"))]
    return shapely.union_all([shapely.Polygon(ring / (1000, -1000)) for ring in rings])


def colour_name(path):
    red, green, blue = bytes.fromhex(path.get("fill")[1:])
    if red == green == blue:
        return "grey"
    if red > green > blue:
        return "yellow" if green > 0.7 * red else "orange"
    return "green" if green > blue else "blue"


@pytest.mark.parametrize(
    ("view", "depth", "expected"),
    [
        ("TOP", 1, shapely.box(0, 1, 8, 5) - shapely.box(3, 2, 4, 3)),
        ("FRONT", 2.5, shapely.box(0, 0, 8, 3) - shapely.box(3, 0, 4, 3)),
        ("SIDE", 3.5, shapely.box(1, 0, 5, 3) - shapely.box(2, 0, 3, 3)),
    ],
)
def test_a_room_is_one_path_of_the_right_shape(view, depth, expected):
    assert shape_of(rooms_in(drawn(graph_of(*HOUSE), view=view, depth=depth))["Hall"]).equals(expected)


@pytest.mark.parametrize(
    ("overlay", "expected"),
    [
        ("LIGHTING", {"Yard": "yellow", "Hall": "yellow", "Porch": "yellow", "Cellar": "blue", "Shaft": "blue"}),
        ("ACOUSTICS", {"Yard": "blue", "Hall": "orange", "Porch": "green", "Cellar": "orange", "Shaft": "grey"}),
    ],
)
def test_colours_of_classes(overlay, expected):
    rooms = rooms_in(drawn(graph_of(*HOUSE), overlay=overlay))
    assert {name: colour_name(path) for name, path in rooms.items()} == expected


def test_rooms_and_cells_have_colours_of_their_own():
    graph = graph_of(*HOUSE)
    assert len({path.get("fill") for path in rooms_in(drawn(graph)).values()}) == 5
    cells = drawn(graph, overlay="CELLS").find(".//*[@id='rooms']")
    assert len({path.get("fill") for path in cells if path.findtext("{*}title") == "Hall"}) == 4


def test_the_weather_is_brightest_outdoors_and_darkest_in_an_excluded_room():
    bands = drawn(graph_of(*HOUSE), overlay="WEATHER").find(".//*[@id='weather']")

    def brightness(x, y):
        (band,) = (path for path in bands if shape_of(path).contains(shapely.Point(x, y)))
        return sum(bytes.fromhex(band.get("fill")[1:]))

    assert brightness(-4.1, 3.1) > brightness(1.1, 3.1) > brightness(11.1, 2.1) > brightness(13.1, 2.1)


def test_a_gap_is_circled():
    (circle,) = drawn(graph_of(*HOUSE)).find(".//*[@id='problems']")
    assert 12000 <= int(circle.get("cx")) <= 12020
    assert "20 mm" in circle.findtext("{*}title")


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("""<b>"Tom" & 'Jerry'</b> ]]> &amp; %d {0}""",) * 2,
        ("Зал 大厅 قاعة 🏠",) * 2,
        ("tab\tbell\x07null\x00", "tab␉bell␇null␀"),
        ("odd\udcff\ufffe", "odd\ufffd\ufffd"),
    ],
    ids=["markup", "scripts", "controls", "undecodable"],
)
def test_names_stay_text(name, shown):
    graph = graph_of(box(name, (0, 0, 0), (4, 4, 3)), box("B", (4, 0, 0), (8, 4, 3)), box("C", (0, 4.01, 0), (3, 8, 3)))
    svg = drawn(replace(graph, portals=graph.portals.having(name=np.array([name], object))))
    assert shown in rooms_in(svg)
    assert [text.text for text in svg.find(".//*[@id='names']")] == [shown, "B", "C", shown]
    assert shown in svg.findtext(".//*[@id='problems']/{*}circle/{*}title")


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_an_empty_level_and_a_slice_that_misses_draw_no_rooms(overlay):
    assert not rooms_in(drawn(graph_of(), overlay=overlay))
    assert not rooms_in(drawn(graph_of(*HOUSE), depth=99, overlay=overlay))


@pytest.mark.parametrize("options", [{"view": "UP"}, {"overlay": "NONE"}, {"depth": float("nan")}])
def test_bad_options_are_named(options):
    with pytest.raises(HammeriteError, match=next(iter(options))):
        plan_svg(graph_of(*HOUSE), **options)


@pytest.mark.parametrize("case", ["round", "poking"])
def test_an_opening_has_its_name_once_and_a_bar_across_the_shut_share_of_its_door(case):
    graph = graph_of(*CASES[case]()[0])
    names = np.array(["front", *[""] * (len(graph.portals) - 1)], object)
    doors = Entities(doors=(Door("Door", "front", openness=0.25),))
    graph = replace(graph, portals=graph.portals.having(name=names), entities=doors)
    svg = drawn(graph, depth=1)
    assert [text.text for text in svg.find(".//*[@id='names']")].count("front") == 1
    bars = np.array(re.findall(r"-?\d+", svg.find(".//*[@id='doors']").get("d")), float).reshape(-1, 2, 2)
    assert np.linalg.norm(bars[:, 0] - bars[:, 1], axis=1).sum() == pytest.approx(750, abs=2)
    assert not drawn(graph, depth=2.5).find(".//*[@id='doors']").get("d")
