"""The nodes of an imported level, and what game code can do with them."""

import json

import numpy as np
import pytest

FAULTS = ("damaged", "newer", "stale", "no bake")


@pytest.fixture(scope="module")
def document(project):
    return json.loads((project / "levels" / "market.graph.json").read_bytes())


@pytest.fixture(scope="module")
def found(probe, document):
    return probe("nodes.gd", openings=[each["name"] for each in document["portals"] if each["name"]], faults=FAULTS)


def test_the_example_starts_in_the_street_with_its_sounds_playing(found):
    market = found["market"]
    assert (market["room"], market["errors"]) == ("Street", [])
    assert market["start"] + market["facing"] == pytest.approx([2, 0, -12.8, 0, 0, 1], abs=0.01)
    assert sorted(market["playing"]) == ["Drip", "Fire", "Music Box", "Rain-noimp"]


def test_rooms_have_their_records_and_exact_meshes(found, document):
    for (number, brush, reverb), room in zip(found["market"]["rooms"], document["rooms"], strict=True):
        assert (number, brush, reverb) == (room["id"], room["brush"], pytest.approx(room["reverb"], abs=1e-4))
    assert found["market"]["rough_meshes"] == 0


def test_named_portals_have_their_rooms_and_doors(found, document):
    portals = found["market"]["portals"]
    assert {name: each["id"] for name, each in portals.items()} == {
        each["name"]: each["id"] for each in document["portals"] if each["name"]
    }
    assert all(each["rooms"] == each["sides"] for each in portals.values())
    doors = {name: each["doors"] for name, each in portals.items() if each["doors"]}
    assert doors == {"hall door": [["Hall Door", 1]], "cellar door": [["Cellar Door", 0]]}
    assert "mill_wheel" in portals


def test_the_debug_view_labels_arrivals_and_leaves_nothing(found):
    assert any(label.startswith("Fire -") for label in found["market"]["debug_labels"])
    assert found["market"]["debug_left"] == 0


def test_a_door_named_like_an_import_hint_is_one_door(found):
    assert sorted(found["doors"]["house"]) == ["Front Door", "Gate-rigid"]
    assert found["doors"]["bodies"] == 0


def test_six_doors_in_unnamed_openings_have_six_portals(found):
    ids, names = zip(*found["doors"]["town"], strict=True)
    assert (len({*ids} - {0}), set(names), found["doors"]["town_portals"]) == (6, {""}, 6)


def test_a_door_is_heard_as_it_moves(found):
    doors = found["doors"]
    assert all(np.diff(doors["levels"][:5]) > 0.3)
    assert doors["levels"][-1] - doors["levels"][0] == pytest.approx(20, abs=2)
    assert [doors["shut_again"], doors["smashed"]] == pytest.approx([doors["levels"][0], doors["levels"][-1]], abs=0.01)
    assert doors["signals"] == ["opened", "closed"]
    assert doors["left"] == 1


def test_forty_sounds_all_follow_the_doors(found):
    gains, errors = np.transpose(found["a_crowd"])
    assert gains.max() > 15
    assert np.abs(errors).max() < 0.5


def test_weather_and_sounds_play_as_their_settings_say(found):
    settings = found["settings"]
    assert (settings["Rain"], settings["Radio"]) == ([True, 1, 0, "Ambience"], [False, 0, 6, "Ambience"])
    assert settings["thunder"] == pytest.approx([0, 1, 0, 0], abs=0.01)


def test_several_levels_answer_alike_wherever_they_stand_and_keep_their_own_doors(found):
    several = found["several_levels"]
    assert several["answers"][1] == pytest.approx(several["answers"][0], abs=0.01)
    assert several["answers"][0][1] == pytest.approx(several["answers"][0][0], abs=0.01)
    assert several["with_one_door_open"][0] > several["with_one_door_open"][1] + 2
    assert sorted(several["signals"]) == sorted(["+Yard", "-Yard", "+Hall"] * 2 + ["-Hall"])


def test_freed_levels_leave_no_buses_or_nodes(found):
    assert found["several_levels"]["buses_in_use"] >= 2
    assert found["several_levels"]["after"] == found["several_levels"]["before"]


def test_a_sound_with_no_level_fades_with_distance_and_gives_up_its_bus(found):
    assert found["a_sound_alone"] == {
        "voices": 1,
        "playing": True,
        "level_db": pytest.approx(-20),
        "finished": 1,
        "buses": 1,
    }


@pytest.mark.parametrize("fault", [*FAULTS, "missing"])
def test_a_fault_gives_one_error_and_the_level_loads(found, fault):
    (error,) = found["faults"][fault]["errors"]
    assert fault in error.partition(".glb")[2]
    assert sum(error in line for line in found["printed"]) == 1
    assert len(found["printed"]) == len(found["faults"])
    assert found["faults"][fault]["rooms"] == 9
    assert found["faults"][fault]["rain"] == pytest.approx(0 if fault == "missing" else -40, abs=0.01)


def test_sound_files_come_from_the_projects_folder_or_else_from_beside_the_level(found):
    assert found["sounds_folder"] == ["res://audio/own.tres", "res://levels/weather/noise.wav"]
