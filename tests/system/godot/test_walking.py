"""The first-person walk, by its keys, under both of Godot's physics engines."""

import pytest


@pytest.fixture(scope="module", params=["GodotPhysics3D", "Jolt Physics"])
def found(request, project, probe):
    (project / "override.cfg").write_text(f'[physics]\n3d/physics_engine="{request.param}"\n')
    yield probe("physics.gd")
    (project / "override.cfg").unlink()


def test_a_shut_door_stops_the_walker_and_an_opened_one_does_not(found):
    assert found["walk"]["at_shut_door"][:2] == pytest.approx([-0.1, 0], abs=0.12)
    assert found["walk"]["through_door"][0] > 2
    assert found["walk"]["at_gate"] == pytest.approx([7.9, 0, 0], abs=0.12)


def test_it_takes_stairs_both_ways_but_no_ledge(found):
    assert found["walk"]["up_stairs"] == pytest.approx([13.77, 1.8, 0], abs=0.05)
    assert found["walk"]["down_stairs"][1] == pytest.approx(0, abs=0.02)
    assert found["walk"]["at_ledge"] == pytest.approx([12, 0, 0.83], abs=0.05)
    below, above = found["cellar"]
    assert [below[1], above[1]] == pytest.approx([-3.2, 0], abs=0.02)


def test_rooms_signal_the_bodies_that_enter_them(found):
    assert found["walk"]["entered"] == ["Yard", "Hall", "Back"]


def test_it_has_footsteps(found):
    assert found["walk"]["footsteps"]
