import numpy as np

from hammerite_addon.core.arrays.splicing import without
from hammerite_addon.core.arrays.table import Ragged


def random_rows(rng, count):
    return [rng.random(size).tolist() for size in rng.integers(0, 40, count)]


def ragged(rows):
    return Ragged(np.array([value for row in rows for value in row]), np.array([len(row) for row in rows], int))


def test_a_large_list_holds_what_a_plain_one_would_after_any_edits():
    rng = np.random.default_rng(0)
    plain = random_rows(rng, 500)
    column = ragged(plain)
    for step in range(60):
        dropped, added = rng.random(len(plain)) < 0.01, [random_rows(rng, rng.integers(6)) for _ in range(2)]
        plain = [row for row, gone in zip(plain, dropped, strict=True) if not gone] + added[0] + added[1]
        column = without(column, dropped, *map(ragged, added))
        for rows in (rng.integers(0, len(plain), step), rng.random(len(plain)) < 0.1, slice(400, None)):
            expected = ragged([plain[row] for row in np.arange(len(plain))[rows]])
            assert np.array_equal(column[rows].values, expected.values)
            assert np.array_equal(column[rows].counts, expected.counts)
        if step % 25 == 24:
            assert np.array_equal(column.values, ragged(plain).values)
