import numpy as np
import pytest

from hammerite_addon.core.geometry.boxes import aabb_overlaps


def random_boxes(rng, count):
    lows = rng.integers(0, 40, (count, 3))
    return np.hstack([lows, lows + rng.geometric(0.3, (count, 3)) - 1]).astype(float)


@pytest.mark.parametrize("depth", [0, 0.5])
@pytest.mark.parametrize("groups", [1, 7])
def test_the_search_finds_what_testing_all_pairs_does(groups, depth):
    rng = np.random.default_rng(groups)
    first, second = random_boxes(rng, 900), random_boxes(rng, 1500)
    one, other = (np.minimum(rng.geometric(0.6, len(boxes)), groups) for boxes in (first, second))
    meet = (first[:, None, :3] + depth <= second[:, 3:]) & (second[:, :3] <= first[:, None, 3:] - depth)
    expected = np.nonzero(meet.all(axis=2) & (one[:, None] == other))
    assert np.array_equal(aabb_overlaps(first, second, one, other, depth), expected)
