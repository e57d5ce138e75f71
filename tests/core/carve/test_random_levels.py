"""Seeded random levels. scripts/fuzz.py runs the first test on many more."""

import numpy as np
import pytest

from hammerite_addon.core.carve import carve, validate
from hammerite_addon.core.geometry.stitch import loose_edges, stitch
from hammerite_addon.core.level.shell import loose_shell
from support import shapes
from support.invariants import assert_alike, check_all, edited, summary, wall_areas
from support.levels import box, graph_of, keyed, moved, random_motion


def levels(kinds, count):
    return pytest.mark.parametrize(("kind", "seed"), [(kind, seed) for kind in kinds for seed in range(count)])


@levels((*shapes.CLEAN, *shapes.NASTY), 8)
def test_volumes_agree_with_manifold_cells_are_convex_and_the_shell_is_watertight(kind, seed):
    rng = np.random.default_rng(seed)
    brushes = kind(rng)
    check_all(carve(keyed(brushes)), brushes, rng)


@levels(shapes.CLEAN, 4)
def test_away_from_the_tolerance_the_walls_close_without_patches(kind, seed):
    walls = loose_shell(graph_of(*kind(np.random.default_rng(seed))).rooms).walls
    assert not len(loose_edges(stitch(walls.polygon, np.zeros(len(walls), int), 1e-3)[1]))


def test_a_wall_stays_where_its_twin_opens_into_its_own_room():
    level = [
        box("Corner", (0, 0, 2.99978), (3.99904, 3, 5), solid=True),
        box("Upper", (3, 2, 3), (4.00075, 6, 7)),
        box("Lower", (3, 0, 1), (7, 4, 4)),
        box("Plinth", (0, 0, 1), (4, 4, 2), solid=True),
    ]
    walls = loose_shell(graph_of(*level).rooms).walls
    assert not len(loose_edges(stitch(walls.polygon, np.zeros(len(walls), int), 1.5e-3)[1]))


@pytest.mark.parametrize(("kind", "seed"), [(shapes.barely_turned, 3166), (shapes.slivers, 4597)])
def test_wedges_of_about_a_millimetre_leave_the_shell_whole(kind, seed):
    brushes = kind(np.random.default_rng(seed))
    check_all(carve(keyed(brushes)), brushes, np.random.default_rng(seed))


def test_brushes_of_thousands_of_faces():
    rng = np.random.default_rng(1)
    brushes = shapes.finely_curved(rng)
    check_all(carve(keyed(brushes)), brushes, rng)


@levels(shapes.CLEAN, 4)
def test_a_rigid_motion_changes_nothing(kind, seed):
    rng = np.random.default_rng(seed)
    brushes, motion = kind(rng), random_motion(rng, 1000)
    assert_alike(summary(graph_of(*[moved(brush, motion) for brush in brushes])), summary(graph_of(*brushes)))


@levels(shapes.CLEAN, 4)
def test_the_order_of_brushes_changes_nothing(kind, seed):
    rng = np.random.default_rng(seed)
    brushes = kind(rng)
    assert_alike(summary(graph_of(*rng.permutation(brushes))), summary(graph_of(*brushes)))


@levels((shapes.on_a_grid, shapes.tumbled, shapes.nearly_coplanar), 4)
def test_any_series_of_edits_equals_a_fresh_carve(kind, seed):
    rng = np.random.default_rng(seed)
    level, spare = keyed(kind(rng)), kind(rng)
    carving = carve(level)
    for _ in range(7):
        level = edited(level, spare, rng)
        carving, fresh = carve(level, carving), carve(level).graph
        validate(carving)
        assert_alike(summary(carving.graph), summary(fresh))
        assert summary(carving.graph)["diagnostics"] == summary(fresh)["diagnostics"]
        assert wall_areas(carving.graph) == pytest.approx(wall_areas(fresh), abs=0.02)
