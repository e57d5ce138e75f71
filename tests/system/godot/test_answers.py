"""The query in GDScript against the export's reference answers. This is what keeps the two queries one."""

import json

import numpy as np
import pytest

LEVELS = ("market", "house", "town", "corner")


@pytest.fixture(scope="module")
def all_found(probe):
    return probe("answers.gd", levels=LEVELS)["levels"]


@pytest.fixture(params=LEVELS)
def answers(request, all_found, project):
    """Godot's, and the reference."""
    return all_found[request.param], json.loads((project / "levels" / f"{request.param}.answers.json").read_bytes())


def column(answers, kind, read):
    """For each of the two, (3 states of the doors, 1,000 points, ...)."""
    return (np.array([[read(heard) for heard in state[kind]] for state in each["states"]]) for each in answers)


@pytest.mark.parametrize("kind", ["weather", "sounds"])
def test_levels_match_with_doors_open_half_open_and_shut(answers, kind):
    found, wanted = column(answers, kind, lambda heard: heard["bands_db"])
    assert wanted.shape == (3, 1000, 3)
    assert np.mean(wanted > -60) > 0.5
    assert np.mean(wanted[0] - wanted[2] > 3) > 0.02
    assert np.abs(found - wanted).max() < 0.5


@pytest.mark.parametrize("kind", ["weather", "sounds"])
def test_as_much_arrives_from_each_direction(answers, kind, request):
    """Sound that has passed several doors is one route in Godot, so a few of its directions differ more.

    In the corner, most sound does.
    """

    def lean(heard):
        """The share of the power that arrives from somewhere, and its mean direction."""
        total, arrivals = np.mean(10 ** (np.array(heard["bands_db"]) / 10)), heard["arrivals"]
        rows = [[1, *np.multiply(way["direction"], 1 - way["spread"])] for way in arrivals]
        return [10 ** (way["level_db"] / 10) / total for way in arrivals] @ np.reshape(rows, (-1, 4)) * (total > 1e-9)

    found, wanted = column(answers, kind, lean)
    errors = np.abs(found - wanted).max(axis=2)
    assert np.mean(np.linalg.norm(wanted[..., 1:], axis=2) > 0.2) > 0.1
    assert np.percentile(errors, 99) < (0.1 if "corner-sounds" in request.node.name else 0.05)


def test_rooms_and_reverb_match(answers):
    found, wanted = answers
    assert found["rooms"] == [room or 0 for room in wanted["rooms"]]
    assert None in wanted["rooms"]
    assert np.array(found["reverb"]) == pytest.approx(np.array(wanted["reverb"]), abs=0.01)
