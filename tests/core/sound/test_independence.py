"""Levels and reverb depend on the air, and not on the brushes that it was built from."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest

from hammerite_addon.core.level.entities import Sound
from support.levels import box, moved, random_motion
from support.sound import acoustics_of, levels

YARD = box("Yard", (-5, -1, 0), (0, 9, 5), sky=True)


def random_house(rng):
    """The low and high corners of a row of rooms, and of the doorways that lead from the yard through them all."""
    boxes, x = [], 0
    for _ in range(3):
        wall, door, width = rng.choice([0.2, 0.5]), rng.uniform(2, 3), rng.uniform(0.8, 2)
        boxes.append(((x, door, 0), (x + wall, door + width, 2.1)))
        boxes.append(
            ((x + wall, rng.uniform(0, 2), 0), (x := x + rng.uniform(4, 7), rng.uniform(5, 8), rng.uniform(2.4, 4)))
        )
    return np.round(boxes, 2)


def in_pieces(boxes, rng):
    """Each box cut at random, into pieces that abut or overlap."""
    pieces = []
    for low, high in boxes:
        cuts = [
            np.sort([*ends, *rng.uniform(ends[0] + 0.1, ends[1] - 0.1, rng.integers(3)).round(1)])
            for ends in zip(low, high, strict=True)
        ]
        for spans in product(*map(pairwise, map(np.unique, cuts))):
            start, stop = np.transpose(spans)
            pieces.append(box(f"Piece {len(pieces)}", start, np.minimum(stop + 0.3 * (rng.random(3) < 0.2), high)))
    return pieces


def of_solids(boxes, _):
    """One air brush, filled round each box."""
    end = boxes[-1, 1, 0]
    brushes = [box("Air", (0, -1, 0), (end, 9, 5))]
    for (x0, y0, _), (x1, y1, z1) in boxes:
        fills = [((x0, -1, 0), (x1, y0, 5)), ((x0, y1, 0), (x1, 9, 5)), ((x0, y0, z1), (x1, y1, 5))]
        brushes += [box(f"Solid {x0} {number}", *fill, solid=True) for number, fill in enumerate(fills)]
    return brushes


def heard(brushes, points, motion):
    acoustics = acoustics_of(*[moved(brush, motion) for brush in (YARD, *brushes)])
    points = points @ motion[:3, :3].T + motion[:3, 3]
    bells = [Sound("Bell", tuple(source)) for source in points[::15]]
    sounds = [one.level_db for bell in bells for one in acoustics.sound_along(points[1::2], bell)]
    return levels(acoustics, points), np.array(sounds), acoustics.reverb_at(points)


@pytest.mark.parametrize("seed", range(3))
def test_the_same_air_sounds_the_same_in_pieces_from_solids_and_turned(seed):
    rng = np.random.default_rng(seed)
    boxes = random_house(rng)
    points = rng.uniform(*np.moveaxis(boxes[1::2].repeat(15, axis=0), 1, 0))
    plain = [box(f"Room {number}", *corners) for number, corners in enumerate(boxes)]
    marked = [replace(brush, passage=number % 2 == 0) for number, brush in enumerate(plain)]
    weather, sounds, reverb = heard(marked, points, np.eye(4))
    for brushes, motion in [
        (in_pieces(boxes, rng), np.eye(4)),
        (of_solids(boxes, rng), np.eye(4)),
        (plain, random_motion(rng, 1000)),
    ]:
        other = heard(brushes, points, motion)
        assert np.median(np.abs(other[0] - weather)) < 0.5
        assert np.median(np.abs(other[1] - sounds)) < 0.5
        assert np.percentile(np.abs(other[2] / reverb - 1), 90) < 0.1
