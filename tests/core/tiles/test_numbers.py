import random

import pytest

from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.tiles.numbers import parse, spell, toggled


@pytest.mark.parametrize("text", ["10-15, 20", "10-15,20", " 10 -\t15 ,\n20, ", "20, 12-15, 10-12", "10–15,\xa020"])
def test_any_spacing_and_order(text):
    assert parse(text) == (range(10, 16), range(20, 21))


def test_nothing():
    assert parse(" ") == ()


@pytest.mark.parametrize("entry", ["door", "-3", "1-", "1-2-3", "15-10", "1.5", "1 2", "0-99999999999", "²"])
def test_a_bad_entry_is_quoted(entry):
    with pytest.raises(HammeriteError) as caught:
        parse(f"4, {entry}, 7")
    assert f'"{entry}"' in str(caught.value)


def test_toggling_splits_and_joins_ranges():
    assert spell(toggled(parse("10-15, 20"), 12)) == "10-11, 13-15, 20"
    assert spell(toggled(parse("10-11, 13-15"), 12)) == "10-15"
    assert spell(toggled(parse("7"), 7)) == ""


def test_random_text_is_read_back_or_refused():
    chance, read = random.Random(1), 0
    for _ in range(5000):
        try:
            spans = parse("".join(chance.choices([*"0123456789,,-- \t.e٣\0", "9" * 5000], k=chance.randrange(9))))
        except HammeriteError:
            continue
        read += 1
        assert parse(spell(spans)) == spans
    assert 500 < read < 4500
