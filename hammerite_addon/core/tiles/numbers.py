"""Lists of tile numbers as users type them: ``10-15, 20``."""

import re
from collections.abc import Iterable

from ..problems.errors import HammeriteError
from .limits import MOST_TILES

Spans = tuple[range, ...]

_ENTRY = re.compile(r"([0-9]{1,18})(?: ?[-–] ?([0-9]{1,18}))?")


def parse(text: str) -> Spans:
    """The listed numbers, as ranges that rise and do not touch."""
    entries = [" ".join(entry.split()) for entry in text.split(",")]
    return _merged(_span(entry) for entry in entries if entry)


def spell(spans: Iterable[range]) -> str:
    """The shortest text for these numbers."""
    return ", ".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in _merged(spans))


def spans_of(numbers: Iterable[int]) -> Spans:
    return _merged(range(number, number + 1) for number in numbers)


def holds(spans: Spans, number: int) -> bool:
    return any(number in span for span in spans)


def toggled(spans: Spans, number: int) -> Spans:
    """The list without this number if it has it, and otherwise with it."""
    if not holds(spans, number):
        return _merged([*spans, range(number, number + 1)])
    below = [range(span.start, min(span.stop, number)) for span in spans]
    above = [range(max(span.start, number + 1), span.stop) for span in spans]
    return _merged(filter(None, below + above))


def _span(entry: str) -> range:
    quoted = f'"{entry[:40]}"'
    match = _ENTRY.fullmatch(entry)
    if not match:
        raise HammeriteError(f"{quoted} is not a tile number or a range such as 10-15")
    low, high = int(match[1]), int(match[2] or match[1])
    if high < low:
        raise HammeriteError(f"{quoted} runs backwards: write {high}-{low}")
    if high >= MOST_TILES:
        raise HammeriteError(f"{quoted} is past the last tile number, {MOST_TILES - 1}")
    return range(low, high + 1)


def _merged(spans: Iterable[range]) -> Spans:
    merged: list[range] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, span.stop))
        else:
            merged.append(span)
    return tuple(merged)
