"""Doors weaken the ways through them, and do nothing else."""

import numpy as np
import pytest

from hammerite_addon.core.level.doors import door_diagnostics, door_portals
from hammerite_addon.core.level.entities import Door, Sound, Surface
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.sound.acoustics import Acoustics
from hammerite_addon.core.sound.bands import level_db
from support.doorways import CASES
from support.levels import box
from support.sound import (
    DOORWAY,
    HALL,
    STREET,
    acoustics_of,
    hole,
    levels,
    portal_row,
    random_graph,
    random_walks,
    walk,
    with_doors,
)

OUTER, INNER = (0, 0, 1), (0.3, 0, 1)
LEAF = 10**-1.88
"""What a default door passes of the low band."""
INSIDE = [(0.6, 0, 1), (1, 0, 1), (4, 2, 1), (8, 0, 2)]


def house(*more, named=OUTER, **door):
    return acoustics_of(STREET, DOORWAY, HALL, *more, names={"front": named}, doors=[Door("Door", "front", **door)])


@pytest.mark.parametrize("named", [OUTER, INNER])
def test_a_shut_door_costs_about_20_db_once_and_more_in_the_high_band(named):
    shut = house(named=named).weather_bands(INSIDE)
    opened = house(named=named, openness=1).weather_bands(INSIDE)
    assert level_db(opened) - level_db(shut) == pytest.approx(20, abs=2)
    assert (np.diff(opened - shut, axis=1) > 0).all()


def test_an_open_door_is_no_door():
    opened, bare, cart = house(openness=1), acoustics_of(STREET, DOORWAY, HALL), Sound("Cart", (-3, 1, 1))
    assert levels(opened, INSIDE[1:]) == pytest.approx(levels(bare, INSIDE[1:]), abs=1)
    with_door, without = ([one.level_db for one in each.sound_along(INSIDE, cart)] for each in (opened, bare))
    assert with_door == pytest.approx(without, abs=1.5)


@pytest.mark.parametrize("name", [name for name in CASES if name != "solid wall"])
def test_a_door_shuts_its_whole_opening_however_that_is_built(name):
    shut = acoustics_of(*CASES[name]()[0], doors=[Door("Door", "", (0.1, 0.3, 1))])
    opened, cart = shut.with_openness({"Door": 1}), Sound("Cart", (-3, 0.3, 1))
    losses = np.subtract(*(each.sound_at((3, 1, 1), cart).level_db for each in (opened, shut)))
    assert losses == pytest.approx(20, abs=1)
    assert np.abs(np.diff(opened.weather_bands(walk((-1, 0.3, 1), (2, 0.3, 1))), axis=0)).max() <= 1


@pytest.mark.parametrize(
    ("places", "openness", "passed"),
    [
        ([(0.15, 0, 1)], [0.25], 0.25 + 0.75 * LEAF),
        ([(0.15, -0.25, 1), (0.15, 0.25, 1)], [0, 1], 0.5 + 0.5 * LEAF),
        ([(0.05, 0, 1), (0.25, 0, 1)], [0, 0], LEAF**2),
    ],
    ids=["ajar", "side by side", "one behind the other"],
)
def test_doors_pass_what_their_areas_and_losses_say(places, openness, passed):
    doors = [Door(f"Door {number}", "", *door) for number, door in enumerate(zip(places, openness, strict=True))]
    acoustics = acoustics_of(STREET, DOORWAY, HALL, doors=doors)
    opened = acoustics.with_openness({door.name: 1 for door in doors})
    change = acoustics.weather_bands([(6, 1, 1)]) - opened.weather_bands([(6, 1, 1)])
    assert change[0, 0] == pytest.approx(10 * np.log10(passed), abs=0.3)


def test_two_rooms_and_a_door_balance_as_the_textbook_says():
    """In diffuse rooms, the second has τS / A of the first one's sound, where A is all that it loses."""
    rooms = box("First", (-4, -2, 0), (0, 2, 3), material="tile"), box("Second", (0, -2, 0), (4, 2, 3), material="tile")
    wall = [box(f"Wall {y}", (-0.01, y, 0), (0.01, y + 1.5, 3), solid=True, material="tile") for y in (-2, 0.5)]
    surfaces, doors = [Surface("tile", "", (0.03,) * 3)], [Door("Door", "", (0, 0, 1))]
    acoustics = acoustics_of(*rooms, *wall, surfaces=surfaces, doors=doors)
    here, there = acoustics.sound_along([(-2, -1.2, 2), (2, 0, 1.5)], Sound("Bell", (-3, 1.2, 1)))
    assert there.level_db > -40
    assert there.bands_db[0] - here.all_round_db[0] == pytest.approx(10 * np.log10(LEAF * 3 / (3 + 0.03 * 77)), abs=1.5)


def test_a_door_costs_less_as_it_opens():
    acoustics = house()
    heard = [levels(acoustics.with_openness({"Door": openness}), INSIDE) for openness in np.linspace(0, 1, 11)]
    assert (np.diff(heard, axis=0) > 0).all()


@pytest.mark.parametrize("loss", [0, 15, 40])
def test_a_door_has_its_own_loss(loss):
    assert levels(house(openness=1), INSIDE) - levels(house(loss_db=loss), INSIDE) == pytest.approx(
        loss, abs=0.1 * loss
    )


def test_shut_open_and_shut_again_gives_the_first_result():
    first = house()
    heard = first.weather_bands(INSIDE)
    opened = first.with_openness({"Door": 1})
    assert (opened.weather_bands(INSIDE) > heard).all()
    assert (opened.with_openness({"Door": 0}).weather_bands(INSIDE) == heard).all()
    assert (first.weather_bands(INSIDE) == heard).all()


@pytest.mark.parametrize("openness", [0, 1])
def test_a_vault_beside_the_hall_is_silent_whatever_the_door_does(openness):
    acoustics = house(box("Vault", (0.3, 3.1, 0), (4, 6, 3)), openness=openness)
    assert levels(acoustics, [(0.4, 3.11, 1), (2, 5, 1)]).max() <= -60


def test_a_door_leaves_the_street_and_the_reverb_alone():
    assert levels(house(), (-0.01, 0, 1)) == 0
    assert (house().reverb_at(INSIDE) == house(openness=1).reverb_at(INSIDE)).all()


def test_an_open_window_gets_round_a_shut_door():
    window = hole("Window", (1.5, 2.5))
    only_window = levels(acoustics_of(STREET, window, HALL), (5, 0, 1))
    assert levels(house(window), (5, 0, 1)) == pytest.approx(only_window, abs=1)


def test_a_room_nested_at_the_doorway_does_not_get_round_the_door():
    nested = house(box("Alcove", (0.3, -1, 0), (2, 1, 2.5)), named=INNER)
    assert levels(nested, INSIDE) == pytest.approx(levels(house(named=INNER), INSIDE), abs=0.5)


@pytest.mark.parametrize("seed", range(3))
def test_shutting_a_door_in_a_random_level_raises_no_level(seed):
    rng = np.random.default_rng(seed)
    acoustics = Acoustics(with_doors(random_graph(rng, turned=seed % 2), rng, 20, openness=(0.3, 1)))
    points = random_walks(acoustics.graph, rng, 100)[0][::15]
    first = before = acoustics.weather_bands(points)
    for door in acoustics.graph.entities.doors:
        acoustics = acoustics.with_openness({door.name: door.openness * rng.choice([0, 0.5])})
        after = acoustics.weather_bands(points)
        assert (after <= before + 1e-6).all()
        before = after
    assert (before < first - 1).any()
    assert (Acoustics(acoustics.graph).weather_bands(points) == before).all()


def test_a_door_weakens_a_point_sound_less_as_it_opens():
    acoustics, points = house(), walk((1.5, 0, 1), (8, 2, 1), step=1)
    heard = [
        [
            one.level_db
            for one in acoustics.with_openness({"Door": openness}).sound_along(points, Sound("Cart", (-3, 1, 1)))
        ]
        for openness in (0, 0.2, 0.6, 1)
    ]
    assert (np.diff(heard, axis=0) > 0).all()
    assert np.subtract(heard[-1], heard[0]) == pytest.approx(20, abs=2)


@pytest.mark.parametrize(
    ("position", "fills"),
    [((0.05, 0, 1), OUTER), ((0.25, 0.5, 0), INNER), ((-0.1, -0.55, 0), OUTER), ((2, 0, 1), None), ((0, 2, 1), None)],
)
def test_a_door_with_no_name_fills_the_opening_that_it_stands_in(position, fills):
    graph = acoustics_of(STREET, DOORWAY, HALL, doors=[Door("Door", "", position)]).graph
    assert door_portals(graph).tolist() == [portal_row(graph, fills) if fills else -1]
    assert len(door_diagnostics(graph)) == (fills is None)


def test_a_door_deep_in_a_thick_wall_fills_its_passage():
    doorway, hall = hole("Doorway", (-0.5, 0.5), (0, 2), (0, 2)), box("Hall", (2, -3, 0), (8, 3, 3))
    graph = acoustics_of(STREET, doorway, hall, doors=[Door("Door", "", (1.1, 0, 0))]).graph
    assert door_portals(graph).tolist() == [portal_row(graph, (2, 0, 1))]


def test_a_door_whose_opening_is_missing_is_a_warning_and_stops_nothing():
    acoustics = acoustics_of(STREET, DOORWAY, HALL, doors=[Door("Oak door", "back", OUTER)])
    (warning,) = door_diagnostics(acoustics.graph)
    assert (warning.severity, warning.objects, warning.position) == ("warning", ("Oak door",), OUTER)
    assert '"back"' in warning.message
    assert (levels(acoustics, INSIDE) == levels(acoustics_of(STREET, DOORWAY, HALL), INSIDE)).all()


def test_a_door_in_a_level_with_no_rooms_is_a_warning():
    assert len(door_diagnostics(acoustics_of(doors=[Door("Door", ""), Door("Gate", "gate")]).graph)) == 2


def test_moving_a_door_that_does_not_exist_is_an_error():
    with pytest.raises(HammeriteError, match="Trapdoor"):
        house().with_openness({"Trapdoor": 1})


@pytest.mark.parametrize("seed", range(2))
def test_shutting_a_door_in_a_random_level_raises_no_point_sound(seed):
    rng = np.random.default_rng(seed)
    acoustics = Acoustics(with_doors(random_graph(rng, turned=seed % 2), rng, 8, openness=(0.6, 1)))
    points = random_walks(acoustics.graph, rng, 60)[0][::60]
    bell, heard = Sound("Bell", tuple(acoustics.graph.portals.center[door_portals(acoustics.graph)[1]])), []
    for door in acoustics.graph.entities.doors:
        acoustics = acoustics.with_openness({door.name: door.openness * rng.choice([0, 0.5])})
        heard.append([one.bands_db for one in acoustics.sound_along(points, bell)])
    assert np.diff(heard, axis=0).min() < -1
    assert np.diff(heard, axis=0).max() < 1e-6


def test_a_point_sound_takes_whichever_door_is_open():
    places = {"Left": -2, "Middle": 0, "Right": 2}
    doorways = [hole(name, (y - 0.4, y + 0.4), (0, 2)) for name, y in places.items()]
    shut = acoustics_of(STREET, HALL, *doorways, doors=[Door(name, "", (0, y, 1)) for name, y in places.items()])
    for name, y in places.items():
        heard = shut.with_openness({name: 1}).sound_at((6, 0.1, 1), Sound("Cart", (-5, 0.1, 1)))
        assert heard.path[1][1] == pytest.approx(y, abs=0.41)
