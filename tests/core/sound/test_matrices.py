import numpy as np
import pytest

from hammerite_addon.core.sound.matrices import inverse, product


@pytest.mark.parametrize("size", [0, 1, 30, 31, 150])
def test_the_inverse_of_a_loop_that_barely_loses_anything_is_numpys(size):
    shares = np.random.default_rng(size).random((3, size, size)) ** 8
    matrices = np.eye(size) - 0.999 * shares / shares.sum(axis=2, keepdims=True)
    np.testing.assert_allclose(inverse(matrices), np.linalg.inv(matrices), rtol=1e-9)


@pytest.mark.parametrize("shape", [(200, 70, 70), (70, 200, 70), (70, 70, 200)])
def test_a_product_in_pieces_is_the_whole_one(shape):
    rng = np.random.default_rng(0)
    first, second = rng.random((3, *shape[:2])), rng.random((3, *shape[1:]))
    np.testing.assert_allclose(product(first, second), first @ second)
