"""Seeded buildings, whose rooms and openings are known from how they were laid out."""

import numpy as np
import pytest

from support.buildings import KINDS, as_level, building, faults, roughened
from support.finding import found_graph, walled


def assert_no_leaks(graph, made, expected, relief=0.0):
    """No line across a wall or a floor runs through air all the way, and it never ends in the room beyond."""
    rng, turn, offset = np.random.default_rng(0), np.array(expected["turn"]), expected["offset"]
    low, high, thin = map(np.array, zip(*(box for box in made.boxes if box[2] is not None), strict=True))
    rows = rng.choice(np.flatnonzero(np.sort(high - low)[:, 1] > 0.5), 600)
    across, middles, halves = np.eye(3)[thin[rows]], (low + high)[rows] / 2, (high - low)[rows] / 2
    points = middles + rng.uniform(-1, 1, middles.shape) * (halves - 0.25 - relief).clip(0) * (1 - across)
    steps = np.linspace(-1, 1, 61)[:, None, None] * (halves + 0.15 + relief) * across
    rooms = graph.rooms_at((points + steps).reshape(-1, 3) @ turn + offset).reshape(61, -1)
    assert not points[(rooms > 0).all(axis=0)].tolist()
    assert not points[(rooms[0] > 0) & (rooms[0] == rooms[-1])].tolist()
    assert (rooms[[0, -1]] > 0).mean() > 0.9


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("seed", "bays", "storeys", "degrees"), [(1, (3, 3), 1, 0), (2, (2, 2), 3, 37.3)])
def test_each_room_and_opening_is_found_and_nothing_leaks(kind, seed, bays, storeys, degrees):
    made = building(seed, bays, storeys)
    entries = as_level(made, kind, seed, degrees, offset=(degrees * 10, -degrees, 3))
    graph = found_graph(level := walled(entries))
    assert not list(faults(graph, entries["expected"]))
    assert len(graph.rooms) == len(made.rooms) + 1
    if level.meshes:
        assert_no_leaks(graph, made, entries["expected"])


def test_rough_walls_do_not_leak_either():
    made = building(3, (2, 2), 1)
    entries = roughened(as_level(made, "kit", 3, 60), spacing=0.5, height=0.12)
    graph = found_graph(walled(entries))
    assert_no_leaks(graph, made, entries["expected"], relief=0.12)
    rooms = [set(graph.rooms_at(np.array(points))) for points in entries["expected"]["rooms"].values()]
    assert [len(each) for each in rooms] == [1] * len(rooms)
    assert len(set.union(*rooms) - {0}) == len(rooms)
    assert graph.portals.aperture.all()
    for opening in entries["expected"]["openings"]:
        near = np.linalg.norm(graph.portals.center - opening["center"], axis=1) < 1
        assert 0.6 < graph.portals.area[near].sum() / opening["area"] < 1.2
