"""The entries that the listen command writes."""

import json

import pytest

from hammerite_addon.core.level.entities import Sound
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.sound.report import listen_entries
from support.sound import HALL, STREET, WINDOW, acoustics_of, levels


@pytest.fixture(scope="module")
def acoustics():
    return acoustics_of(STREET, WINDOW, HALL, sounds=[Sound("Bell", (-3, 0, 1.5))])


def test_each_point_gets_an_entry_that_is_plain_json(acoustics):
    entries = listen_entries(acoustics.graph, [[-3, 0, 1], [4, 0, 1.5], [50, 0, 0]])
    outside, inside, solid = json.loads(json.dumps(entries, allow_nan=False))
    assert [outside["room"], inside["room"], solid["room"]] == [
        *acoustics.graph.rooms_at([(-3, 0, 1), (4, 0, 1)]),
        None,
    ]
    assert (outside["weather"][0]["level_db"], outside["weather"][0]["arrivals"]) == (0, [])
    (rain,), (bell,) = inside["weather"], inside["sounds"]
    assert rain["name"] == "Rain"
    assert rain["level_db"] == rain["arrivals"][0]["level_db"] == pytest.approx(levels(acoustics, (4, 0, 1.5))[0])
    assert rain["arrivals"][0]["position"] == [0.3, 0, 1.5]
    assert (bell["path"][0], bell["path"][-1]) == ([-3, 0, 1.5], [4, 0, 1.5])
    assert bell["distance"] == pytest.approx(7, abs=0.1)
    assert solid["weather"][0]["level_db"] <= -60
    assert solid["sounds"][0]["delay"] is None


def test_no_points_give_no_entries(acoustics):
    assert listen_entries(acoustics.graph, []) == []


@pytest.mark.parametrize(
    "points",
    [[1, 2, 3], [[1, 2]], [[1, 2, 3], [1]], [["1", "2", "3"]], [[1, 2, None]], {}, None, [[0, 0, float("nan")]]],
)
def test_bad_points_are_refused(acoustics, points):
    with pytest.raises(HammeriteError, match=r"[Pp]oint"):
        listen_entries(acoustics.graph, points)


@pytest.mark.parametrize("bad", [[1, None, 3], ["1", 2, 3], [1, 2], 7, [1, [2], 3], [1, float("nan"), 3]])
def test_the_first_bad_point_is_named(acoustics, bad):
    with pytest.raises(HammeriteError, match=r"[Pp]oint 3 is not"):
        listen_entries(acoustics.graph, [[1, 2, 3], [4, 5, 6], bad, bad])
