import pickle

import numpy as np
import pytest

from hammerite_addon.api import Agent, HammeriteError, Level, Link, Sound, load
from hammerite_addon.core.formats.graph.writing import graph_json
from support.graphs import TILEMAP, house

# With Y up.
YARD, HALL, VAULT, PILLAR = (-4, 1, -1.5), (6, 1, -4), (13, 1, -1), (3.5, 1, -2.5)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("api") / "house.json"
    path.write_bytes(graph_json(house(), "Y", [TILEMAP]))
    return path


@pytest.fixture(scope="module")
def level(path):
    return load(path)


def test_rooms_are_found_in_the_files_axes(level):
    hall = level.room_at(HALL)
    assert (level.up, hall.brush, hall.volume, hall.zone) == ("Y", "Hall", 141, "interior")
    assert level.room_at(PILLAR) is None
    assert level.rooms_at([room.center for room in level.rooms.values()]).tolist() == list(level.rooms)


def test_a_room_is_pickled_with_its_reverb_though_that_was_never_read(path, level):
    assert pickle.loads(pickle.dumps(load(path).room_at(HALL))).reverb == level.room_at(HALL).reverb


def test_the_other_axes_can_be_asked_for(path):
    level = load(str(path), up="Z")
    assert level.room_at((6, 4, 1)).brush == "Hall"
    assert (level.weather[1].direction, level.tilemaps) == ((0, 0, -1), (TILEMAP,))


def test_records_are_in_the_levels_axes(level):
    front = level.opening("front")
    assert front.link == Link("wall", (0, 1, -1.5), 1, 2, 0)
    assert (0, 2, -2) in front.outline[0]
    assert [portal.link for portal in level.portals.values() if portal.kind == "overlap"] == [None]
    assert (level.doors[0].position, level.sounds[0].position) == ((0, 1, -1.5), (-4, 1, -3))
    assert level.weather[1].direction == (0, -1, 0)


def test_weather_comes_in_by_the_door(level):
    heard = level.weather_at(HALL)
    (arrival,) = heard["Rain"].arrivals
    assert arrival.portal == level.opening("front").id
    assert np.linalg.norm(np.subtract(arrival.position, (0, 1, -1.5))) < 1.2
    assert heard["Thunder"].arrivals[0].direction == (0, 1, 0)
    yard, hall, vault = level.weather_bands([YARD, HALL, VAULT])
    assert (yard.tolist(), hall - 3) == ([0, 0, 0], pytest.approx(heard["Rain"].bands_db))
    assert vault.max() <= -60


def test_a_sound_is_heard_by_name_or_placed_anywhere(level):
    heard = level.sound_at(HALL, "Fountain")
    assert (heard.path[0], heard.path[-1]) == ((-4, 1, -3), HALL)
    assert heard.level_db == level.sound_at(HALL, Sound("Shout", (-4, 1, -3), volume=-6)).level_db


def test_doors_change_sound_and_routes_but_not_the_original(level):
    opened = level.with_doors({"Front door": 1})
    assert opened.weather_at(HALL)["Rain"].level_db > level.weather_at(HALL)["Rain"].level_db + 3
    assert (opened.doors[0].openness, level.doors[0].openness) == (1, 0.25)
    route = opened.with_doors({}).route(YARD, HALL)
    assert (route.openings, route.waypoints[-1]) == (("front",), pytest.approx((6, 0, -4), abs=0.01))
    assert level.route(YARD, HALL) is None
    assert opened.route(YARD, HALL, Agent(radius=0.6)) is None


def test_daylight_falls_in_the_yard(level):
    assert level.daylight([YARD, HALL, PILLAR], (0, -1, 0)).tolist() == [True, False, False]


def test_a_loaded_level_is_the_carved_one(path):
    loaded, carved = load(path, "Z"), Level(house())
    assert (loaded.rooms, loaded.changes_since(carved)) == (carved.rooms, [])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda level: level.room_at((1, 2)), "three numbers"),
        (lambda level: level.weather_at((0, np.nan, 0)), "not finite"),
        (lambda level: level.opening(""), "No opening"),
        (lambda level: level.sound_at(HALL, "Bell"), '"Bell"'),
        (lambda level: level.with_doors({"Gate": 1}), '"Gate"'),
        (lambda level: level.with_doors({"Front door": 50}), "from 0 to 1"),
    ],
)
def test_mistakes_are_explained(level, mistake, message):
    with pytest.raises(HammeriteError, match=message):
        mistake(level)


def test_the_room_at_a_point_has_the_reverb_of_that_point(path):
    level = load(path)
    room = level.room_at(HALL)
    assert room == level.rooms[room.id]
    assert room.reverb == pytest.approx(level.reverb_at(HALL), abs=0.001)
