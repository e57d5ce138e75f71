import re
from pathlib import Path

import numpy as np

import hammerite_addon
from hammerite_addon.core.arrays.keys import edge_keys, packed_keys, unpacked_pairs

MOST = 2**31 - 1


def test_pairs_of_32_bit_numbers_come_back_whole():
    first, second = np.array([[0, 70_000, MOST, -1], [MOST, 70_000, MOST, 3]], np.int32)
    assert np.array_equal(unpacked_pairs(packed_keys(first, second)), [first, second])


def test_keys_sort_as_their_rows_do():
    rows = np.random.default_rng(0).integers(0, (2**20, 4096, 4096, 4096), (500, 4), np.int32)
    rows[::2, 0] = 5
    assert np.array_equal(packed_keys(*rows.T, bits=12).argsort(), np.lexsort(rows.T[::-1]))


def test_an_edge_has_one_key_from_either_end():
    keys = edge_keys(*np.array([[1, 2, 0], [2, 1, 3]], np.int32))
    assert keys[0] == keys[1] != keys[2]


def test_no_other_module_packs_keys_by_hand():
    """Such code passes every test on Linux, and overflows on Windows."""
    by_hand = re.compile(r"<< *(3[2-9]|[4-6]\d)\b|\* \(?(2\*\*3[2-9]|1 << 3[2-9])")
    found = [
        f"{path.name}: {line.strip()}"
        for path in Path(hammerite_addon.__file__).parent.rglob("*.py")
        for line in path.read_text("utf-8").splitlines()
        if by_hand.search(line)
    ]
    assert found == [], "use packed_keys"
