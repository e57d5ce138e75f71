"""How a name follows its opening from one carve to the next."""

import numpy as np
import pytest

from hammerite_addon.core.carve import carve
from hammerite_addon.core.level.names import naming, with_names
from hammerite_addon.core.level.tracks import Survey, follow, placed
from support.levels import box, moved, random_motion, shift, turn
from support.shapes import joined_boxes

HALL = box("Hall", (0, 0, 0), (4, 12, 3))


def holes(*ys):
    """One brush that opens into the hall at each of these places."""
    return joined_boxes("Holes", [((4, y, 0), (5, y + 1, 2)) for y in ys] + [((5, 0, 0), (8, 12, 3))])


class Level:
    def __init__(self, *brushes):
        self.brushes, self.tracks = dict(enumerate(brushes, 1)), ()
        self.carving = carve(self.brushes)

    def name(self, name, near):
        portals, survey = self.carving.graph.portals, Survey(self.carving.graph, self.brushes)
        portal = int(portals.id[np.linalg.norm(portals.center - near, axis=1).argmin()])
        self.tracks = placed(self.tracks, [naming(name, name, (portal,), survey)], survey)
        return self

    def edit(self, changes):
        self.brushes = {key: brush for key, brush in (self.brushes | changes).items() if brush}
        self.carving = carve(self.brushes, self.carving)
        self.tracks = follow(self.tracks, Survey(self.carving.graph, self.brushes))
        return self

    def move(self, motion, *keys):
        return self.edit({key: moved(self.brushes[key], motion) for key in keys or self.brushes})

    @property
    def names(self):
        portals = with_names(self.carving.graph, self.tracks).portals
        return {
            name: pytest.approx(at, abs=1e-3) for name, at in zip(portals.name, portals.center, strict=True) if name
        }

    @property
    def waiting(self):
        return [each.subject for each in with_names(self.carving.graph, self.tracks).diagnostics if each.subject]


@pytest.fixture
def level():
    return Level(HALL, holes(2, 5, 8)).name("middle", (4, 5.5, 1))


def test_removing_and_cutting_other_openings_never_moves_a_name(level):
    for others in ((5, 8), (0, 5, 8), (0, 2, 3.5, 5, 8), (5,), (5, 6.5)):
        assert level.edit({2: holes(*others)}).names == {"middle": (4, 5.5, 1)}


def test_a_name_waits_for_its_opening_and_never_jumps(level):
    for others in ((2, 8), (2,), (3, 7)):
        assert (level.edit({2: holes(*others)}).names, level.waiting) == ({}, ["middle"])
    assert (level.edit({2: holes(3, 5, 7)}).names, level.waiting) == ({"middle": (4, 5.5, 1)}, [])


def test_a_lone_name_does_not_jump_to_an_opening_that_solids_uncover():
    piers = [box("Pier", (3.9, y, 0), (4.1, y + 9, 3), solid=True) for y in (3, 0)]
    level = Level(HALL, box("Next", (4, 0, 0), (8, 12, 3)), piers[0]).name("south", (4, 1.5, 1.5))
    assert (level.edit({3: piers[1]}).names, level.waiting) == ({}, ["south"])


def test_a_name_comes_back_with_a_brush_that_was_away(level):
    assert level.move(shift(x=3), 2).waiting == ["middle"]
    assert level.move(shift(-3, 0.5), 2).names == {"middle": (4, 6, 1)}
    assert level.edit({1: None}).waiting == ["middle"]
    assert level.edit({1: HALL}).names == {"middle": (4, 6, 1)}


def test_a_name_slides_with_its_brush_even_by_one_whole_bay(level):
    assert level.move(shift(y=3), 2).names == {"middle": (4, 8.5, 1)}


def test_a_name_stays_when_the_other_brush_slides_by_one_whole_bay():
    level = Level(box("Hall", (0, -9, 0), (4, 20, 3)), holes(2, 5, 8)).name("middle", (4, 5.5, 1))
    assert level.move(shift(y=3), 1).names == {"middle": (4, 5.5, 1)}


@pytest.mark.parametrize("seed", range(4))
def test_names_go_with_a_level_that_is_moved_turned_scaled_and_mirrored(level, seed):
    rng = np.random.default_rng(seed)
    motion = random_motion(rng, 50) @ np.diag([*rng.uniform(0.5, 2, 3) * rng.choice([-1, 1], 3), 1])
    level.name("first", (4, 2.5, 1)).move(motion)
    assert level.names == {"first": (motion @ (4, 2.5, 1, 1))[:3], "middle": (motion @ (4, 5.5, 1, 1))[:3]}


def test_a_name_goes_with_a_doorway_to_another_wall_of_the_same_room():
    level = Level(HALL, box("Porch", (4, 1, 0), (5, 2, 2))).name("front", (4, 1.5, 1))
    assert level.move(shift(4, 4) @ turn(180), 2).names == {"front": (0, 2.5, 1)}


def test_a_name_outlasts_editing_either_mesh():
    level = Level(HALL, box("Porch", (4, 1, 0), (5, 2, 2))).name("front", (4, 1.5, 1))
    assert level.edit({2: box("Porch", (4, 7, 0), (5, 9, 2))}).names == {"front": (4, 8, 1)}
    assert level.edit({1: box("Hall", (-3, 0, 0), (4, 8, 3))}).names == {"front": (4, 7.5, 1)}


def test_an_opening_that_a_post_divides_stays_one_until_the_post_goes(level):
    def sizes():
        openings = with_names(level.carving.graph, level.tracks).openings
        return sorted(zip(openings.name, openings.portals.counts.tolist(), strict=True))

    post = box("Post", (3.9, 5.2, 0), (5, 5.3, 2), solid=True)
    assert level.edit({3: post}).names == {"middle": (4, 5.65, 1)}
    assert sizes() == [("", 1), ("", 1), ("middle", 2)]
    level.move(shift(y=0.5), 3).move(shift(2, 7, 1) @ turn(40))
    assert sizes() == [("", 1), ("", 1), ("middle", 2)]
    level.move(shift(z=9), 1).move(shift(z=-9), 1)
    assert sizes() == [("", 1), ("", 1), ("middle", 2)]
    level.edit({3: None})
    assert sizes() == [("", 1), ("", 1), ("middle", 1)]


def test_a_passage_keeps_its_name_whichever_rooms_it_joins_and_however_it_meets_them():
    level = Level(HALL, box("Doorway", (4, 1, 0), (5, 2, 2), passage=True), box("Next", (5, 0, 0), (8, 4, 3)))
    level.name("door", (4, 1.5, 1)).edit({1: None, 4: box("Other", (0, 0, 0), (4, 3, 3))})
    assert (list(level.names), level.waiting) == (["door"], [])
    level.edit({2: box("Doorway", (3.9, 1, 0), (5.1, 2, 2), passage=True)})
    assert (list(level.names), level.carving.graph.portals.aperture.any()) == (["door"], False)
    assert level.move(shift(z=9), 2).waiting == ["door"]
    assert list(level.move(shift(0, 1, -9), 2).names) == ["door"]
