"""A bake as bytes, and how it is made."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from hammerite_addon.api import Level, load
from hammerite_addon.core.formats.graph.writing import graph_json
from hammerite_addon.core.level.entities import Door, Sound, Surface
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.sound.acoustics import Acoustics
from hammerite_addon.core.steps import finish
from support.levels import box
from support.sound import DOORWAY, HALL, acoustics_of, levels, walk

YARD = box("Yard", (-4, -3, 0), (0, 3, 4), sky=True)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bake")
    level = Level(acoustics_of(YARD, DOORWAY, HALL, doors=[Door("Door", "", (0.1, 0, 1), 0.3)]).graph)
    (folder / "level.json").write_bytes(graph_json(level.graph, up="Z"))
    (folder / "level.bake").write_bytes(level.bake())
    return level, folder / "level.json", folder / "level.bake"


def test_a_saved_bake_answers_exactly_as_a_fresh_one_and_bakes_nothing(saved, monkeypatch):
    def answers(level):
        level, cart = level.with_doors({"Door": 0.6}), Sound("Cart", (-2, 2, 1))
        points = walk((-1, 0, 1), (8, 1, 2), step=0.7)
        heard = [(level.weather_at(point), level.sound_at(point, cart), level.reverb_at(point)) for point in points]
        return heard, [room.reverb for room in level.rooms.values()]

    expected = answers(saved[0])
    monkeypatch.setattr("hammerite_addon.core.sound.bake.baker.place_probes", None)
    assert answers(load(saved[1], bake=saved[2])) == expected


def test_a_bake_of_format_1_still_opens_and_gives_its_answers():
    folder = Path(__file__).parents[2] / "fixtures" / "bake-1"
    released = load(folder / "level.json", bake=folder / "level.bake")
    for answer in json.loads((folder / "answers.json").read_bytes()):
        level, point = released.with_doors({"Door": answer["openness"]}), answer["point"]
        assert level.weather_at(point)["Rain"].bands_db == pytest.approx(answer["weather"], abs=0.01)
        assert level.sound_at(point, "Cart").bands_db == pytest.approx(answer["sound"], abs=0.01)
        assert level.reverb_at(point) == pytest.approx(answer["reverb"], abs=0.01)


def test_the_bytes_are_the_same_every_time_however_the_doors_stand_and_whatever_was_asked_first(saved):
    level = load(saved[1]).with_doors({"Door": 1})
    level.reverb_at((5, 0, 1))
    assert level.bake() == saved[2].read_bytes()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "is not a Hammerite sound bake"),
        (lambda data: data[:-1], "is damaged"),
        (lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:], "is damaged"),
        (lambda data: data[:4] + b"\x09" + data[5:], "has format version 9"),
    ],
)
def test_a_damaged_bake_is_refused_by_name(saved, tmp_path, spoil, cause):
    (tmp_path / "spoiled.bake").write_bytes(spoil(saved[2].read_bytes()))
    with pytest.raises(HammeriteError, match=rf"spoiled\.bake {cause}"):
        load(saved[1], bake=tmp_path / "spoiled.bake")


@pytest.mark.parametrize(
    "edit",
    [
        lambda document: document["materials"][0].update(absorption=[0.5, 0.5, 0.5]),
        lambda document: document["rooms"][0].update(excluded=True),
        lambda document: document["doors"].clear(),
    ],
)
def test_a_stale_bake_is_refused_by_name(saved, tmp_path, edit):
    edit(document := json.loads(saved[1].read_text()))
    (tmp_path / "edited.json").write_text(json.dumps(document))
    with pytest.raises(HammeriteError, match=r"level\.bake is stale"):
        load(tmp_path / "edited.json", bake=saved[2])


def test_progress_only_rises_and_dropped_work_is_taken_up_again(saved):
    acoustics = Acoustics(saved[0].graph)
    steps = acoustics.baking()
    shares = [next(steps) for _ in range(30)]
    assert 0 <= shares[0] < shares[-1] < 1
    assert shares == sorted(shares)
    assert finish(acoustics.baking()) == saved[2].read_bytes()


def test_only_what_the_bake_depends_on_makes_a_new_one(saved):
    graph, acoustics = saved[0].graph, Acoustics(saved[0].graph)

    def keeps(**entities):
        return acoustics.updated(replace(graph, entities=replace(graph.entities, **entities))).baker is acoustics.baker

    assert keeps(doors=(Door("Door", "", (0.1, 0.4, 1), 1, 30),), sounds=(Sound("Bell", (1, 1, 1)),))
    assert not keeps(doors=(Door("Door", "", (5, 0, 1)),))
    assert not keeps(surfaces=(Surface("", "", (0.5,) * 3),))


def test_a_vast_level_gets_coarser_probes_and_a_vaster_one_a_refusal():
    desert = acoustics_of(box("Desert", (-1000, -1000, 0), (1000, 1000, 300), sky=True))
    assert desert.baker.places.probes < 5000
    with pytest.raises(HammeriteError, match="too large"):
        finish(acoustics_of(box("World", (-2000, -2000, 0), (2000, 2000, 300), sky=True)).baking())


@pytest.mark.parametrize("brushes", [[], [replace(HALL, excluded=True)]], ids=["no rooms", "all excluded"])
def test_a_level_with_nothing_to_hear_bakes_and_is_silent(brushes):
    acoustics = acoustics_of(*brushes)
    assert finish(acoustics.baking()) == b""
    assert acoustics.sound_at((2, 0, 1), Sound("Bell", (3, 0, 1))).level_db <= -60
    assert not acoustics.reverb_at([(2, 0, 1)]).any()


def test_a_draft_has_far_fewer_probes_and_sounds_much_the_same():
    acoustics = acoustics_of(YARD, DOORWAY, HALL, box("Nave", (4, -16, 0), (120, 16, 3)))
    points = np.linspace((1, 0, 1.5), (40, 2, 1.5), 30)
    assert np.median(np.abs(levels(acoustics.draft, points) - levels(acoustics, points))) < 1.5
    assert acoustics.draft.reverb_at(points)[:, 1] == pytest.approx(acoustics.reverb_at(points)[:, 1], rel=0.2)
    assert acoustics.draft.baker.places.probes < acoustics.baker.places.probes / 3
