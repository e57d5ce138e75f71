"""Replacing a few rows of a large table without copying the values of all the others."""

from functools import cached_property
from typing import Any

import numpy as np

from .indexing import Array, run_heads
from .table import Column, Ragged, Rows, Table, join, take

_VALUES_WORTH_SPARING = 5000
_MOST_SOURCES = 32


class _Spliced(Ragged[Any]):
    """A list whose rows still lie in other lists. Its values are gathered only if something asks for all of them."""

    sources: tuple[Ragged[Any], ...]
    places: Array
    """(rows, 2): each row's source, and its row there."""

    def __init__(self, sources: tuple[Ragged[Any], ...], places: Array, counts: Array) -> None:
        vars(self).update(sources=sources, places=places, counts=counts)

    @cached_property
    def values(self) -> Any:
        # Copying a few long runs is far quicker than picking out every row.
        source, row = self.places.T
        starts = np.flatnonzero(run_heads(source) | run_heads(row - np.arange(len(row))))
        runs = zip(source[starts], row[starts], np.diff(starts, append=len(row)), strict=True)
        return join([self.sources[number][first : first + count].values for number, first, count in runs])

    @property
    def is_gathered(self) -> bool:
        return "values" in vars(self)

    @property
    def is_wasteful(self) -> bool:
        """Whether it is time to gather the values after all, which lets go of the rows that were dropped."""
        held = sum(len(source.values) for source in self.sources)
        return len(self.sources) >= _MOST_SOURCES or held > 2 * self.counts.sum()

    def __getitem__(self, rows: Rows) -> Ragged[Any]:
        if self.is_gathered:
            return super().__getitem__(rows)
        source, row = take(self.places, rows).T
        if not len(row):
            return self.sources[0][:0]
        if (source == source[0]).all():
            return self.sources[source[0]][row]
        order = source.argsort(kind="stable")
        runs = np.split(order, np.flatnonzero(run_heads(source[order]))[1:])
        found = join([self.sources[source[run[0]]][row[run]] for run in runs])
        return found[order.argsort()] if (source[1:] < source[:-1]).any() else found


def without(column: Column, dropped: Array, *added: Column) -> Column:
    """The rows that the mask does not drop, followed by the added ones."""
    if len(added) == 1 and dropped.all():
        return added[0]
    if not dropped.any() and not any(map(len, added)):
        return column
    result: Column = _without(column, dropped, added)
    return result


def _without(old: Any, dropped: Array, new: tuple[Any, ...]) -> Any:
    if isinstance(old, Table):
        parts = zip(*[each.columns().values() for each in (old, *new)], strict=True)
        result: Any = type(old)(*[_without(first, dropped, tuple(rest)) for first, *rest in parts])
    elif isinstance(old, Ragged) and old.counts[~dropped].sum() > _VALUES_WORTH_SPARING:
        result = _spliced(old, dropped, new)
    else:
        result = join([take(old, ~dropped), *new])
    return result


def _spliced(old: Ragged[Any], dropped: Array, added: tuple[Ragged[Any], ...]) -> _Spliced:
    if isinstance(old, _Spliced) and not old.is_gathered and not old.is_wasteful:
        sources, places = old.sources, old.places
    else:
        sources, places = (Ragged(old.values, old.counts),), _places(0, old)
    later = [_places(number, each) for number, each in enumerate(added, len(sources))]
    counts = join([old.counts[~dropped], *[each.counts for each in added]])
    return _Spliced((*sources, *added), join([take(places, ~dropped), *later]), counts)


def _places(source: int, rows: Ragged[Any]) -> Array:
    return np.array([np.full(len(rows), source), np.arange(len(rows))]).T
