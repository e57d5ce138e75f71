from dataclasses import replace

import numpy as np
import pytest

from hammerite_addon.core.carve import carve
from hammerite_addon.core.level.brush import Brush
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.problems.limits import FURTHEST_COORDINATE, MOST_BRUSHES
from support.levels import BOX_FACES, box, box_corners, graph_of, mesh_of, moved, shift

HALL = box("Hall", (0, 0, 0), (4, 4, 3))
CORNERS = np.array(box_corners((10, 0, 0), (12, 2, 2)), float)


def with_corner(position):
    return Brush("Bad", mesh_of([*CORNERS[:7], position], BOX_FACES))


BAD = {
    "open-brush": [Brush("Bad", mesh_of(CORNERS, BOX_FACES[:5])), Brush("Bad", mesh_of(CORNERS, BOX_FACES[:1]))],
    "flat-brush": [
        box("Bad", (10, 0, 0), (12, 2, 0.0005)),
        Brush("Bad", mesh_of([], [])),
        moved(box("Bad", (10, 0, 0), (12, 2, 2)), np.diag([1, 0, 1, 1.0])),
    ],
    "non-finite-brush": [with_corner((np.nan, 0, 0)), replace(box("Bad", *CORNERS[[0, 7]]), matrix=shift(np.inf))],
    "too-far-out": [with_corner((2 * FURTHEST_COORDINATE, 2, 2))],
}


@pytest.mark.parametrize("solid", [False, True])
@pytest.mark.parametrize(("code", "brush"), [(code, brush) for code, brushes in BAD.items() for brush in brushes])
def test_a_bad_brush_is_named_and_the_rest_carves(code, brush, solid):
    graph = graph_of(replace(brush, solid=solid), HALL)
    (error,) = graph.diagnostics
    assert (error.severity, error.code, error.objects) == ("error", code, ("Bad",))
    assert '"Bad"' in error.message
    assert np.isfinite(error.position).all()
    assert graph.room_brushes.name.tolist() == ["Hall"]


@pytest.mark.parametrize(
    ("code", "corners", "faces"),
    [
        ("open-brush", CORNERS + 5, BOX_FACES[:5]),
        ("flat-brush", CORNERS * (1, 1, 0) + 5, BOX_FACES),
        ("non-finite-brush", [*CORNERS[:7] + 5, (np.nan, 0, 0)], BOX_FACES),
        ("open-brush", [(9, -1, 0)], [[-8, -4, 0]]),
    ],
    ids=["open", "flat", "not a number", "a fin on an edge"],
)
def test_a_bad_island_is_reported_and_the_rest_of_its_brush_carves(code, corners, faces):
    graph = graph_of(Brush("Pair", mesh_of([*CORNERS, *corners], [*BOX_FACES, *np.add(faces, 8)])))
    assert [(each.severity, each.code, each.objects) for each in graph.diagnostics] == [("error", code, ("Pair",))]
    assert graph.rooms.volume == pytest.approx([8])


def test_no_warning_is_about_a_brush_and_itself():
    assert graph_of(HALL, box("Sheet", (2, -1, -1), (2.02, 5, 4), solid=True)).diagnostics == ()


def test_an_open_brush_is_marked_at_its_hole():
    assert graph_of(BAD["open-brush"][0]).diagnostics[0].position[2] == 2


def test_a_corridor_that_stops_short_is_marked_at_the_gap():
    graph = graph_of(HALL, box("Corridor", (4.02, 1, 0), (9, 2, 2)))
    (warning,) = graph.diagnostics
    assert not len(graph.portals)
    assert (warning.severity, warning.code, warning.objects) == ("warning", "rooms-nearly-touch", ("Corridor", "Hall"))
    assert warning.position == pytest.approx((4.01, 1.5, 1))
    assert warning.remedy == pytest.approx((-0.02, 0, 0))


def test_a_wall_of_five_centimetres_is_meant():
    assert graph_of(HALL, box("Next", (4.05, 0, 0), (9, 4, 3))).diagnostics == ()


@pytest.mark.parametrize(
    ("code", "other"),
    [
        ("thin-overlap", box("Other", (3.98, 1, 0), (9, 2, 2))),
        ("room-swallowed", box("Other", (1, 1, 0), (2, 2, 2))),
        ("air-filled", box("Other", (-1, -1, -1), (5, 5, 5), solid=True)),
    ],
)
def test_likely_slips_are_warnings(code, other):
    (warning,) = graph_of(HALL, other).diagnostics
    assert (warning.severity, warning.code) == ("warning", code)
    assert "Hall" in warning.objects


def test_a_renamed_brush_is_called_by_its_new_name():
    bad = BAD["open-brush"][0]
    (error,) = carve({1: replace(bad, name="{0} <b>")}, carve({1: bad})).graph.diagnostics
    assert error.message.startswith('"{0} <b>"')


def test_too_many_brushes_are_refused():
    with pytest.raises(HammeriteError, match="limit is 200,000"):
        carve(dict.fromkeys(range(MOST_BRUSHES + 1), HALL))
