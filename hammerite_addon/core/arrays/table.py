"""Columns of flat arrays that can be indexed and joined as one, however deeply they nest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import Field, dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar, dataclass_transform

import numpy as np

from .indexing import Array, owners_of, ranges, starts_of

Column = TypeVar("Column", bound="Array | Table | Ragged[Any]")
Rows = Array | slice
"""Row numbers, a mask, or a slice with a step of one."""


@dataclass(frozen=True, eq=False)
class Ragged(Generic[Column]):
    """A list of lists: row ``i`` holds the next ``counts[i]`` of the values."""

    values: Column
    counts: Array

    @staticmethod
    def grouped(values: Column, owners: Array, count: int) -> Ragged[Column]:
        """Sort values into rows by their owners, keeping their order within each row."""
        if (owners[1:] < owners[:-1]).any():
            values = take(values, owners.argsort(kind="stable"))
        return Ragged(values, np.bincount(owners, minlength=count))

    @cached_property
    def starts(self) -> Array:
        return starts_of(self.counts)

    @cached_property
    def owners(self) -> Array:
        """The row of each value."""
        return owners_of(self.counts)

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, rows: Rows) -> Ragged[Column]:
        rows = _numbered(rows)
        if isinstance(rows, slice):
            counts = self.counts[rows]
            if len(counts) == len(self.counts):
                return self
            start = self.starts[rows][0] if len(counts) else 0
            return Ragged(take(self.values, slice(start, start + counts.sum())), counts)
        counts = self.counts.take(rows)
        starts = starts_of(counts)
        chosen = Ragged(take(self.values, ranges(self.starts.take(rows), counts, starts)), counts)
        vars(chosen)["starts"] = starts
        return chosen

    def row(self, index: int) -> Column:
        return take(self.values, slice(self.starts[index], self.starts[index] + self.counts[index]))

    def expand(self, rows: Array) -> tuple[Array, Array]:
        """List the values of these rows: for each, its position in ``rows`` and its index in ``values``."""
        counts = self.counts[rows]
        return owners_of(counts), ranges(self.starts[rows], counts)

    def where(self, keep: Array) -> Ragged[Column]:
        """The same rows, holding only the values that the mask keeps."""
        return Ragged(take(self.values, keep), np.bincount(self.owners[keep], minlength=len(self)))


@dataclass_transform(eq_default=False, frozen_default=True)
class Table:
    """Each subclass is a dataclass whose fields are columns of one length. Treat it and its arrays as read-only."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __init_subclass__(cls) -> None:
        # Frozen for the type checker alone: each method that Python makes here slows the enabling of the extension.
        dataclass(eq=False, repr=False)(cls)

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def __len__(self) -> int:
        return len(getattr(self, next(iter(self.__dataclass_fields__))))

    def __getitem__(self, rows: Rows) -> Self:
        rows = _numbered(rows)
        return type(self)(*[take(getattr(self, name), rows) for name in self.__dataclass_fields__])

    def picked(self, rows: Rows, **columns: Any) -> Self:
        """These rows, but with the given columns in place of their own."""
        rows = _numbered(rows)
        rest = {name: take(column, rows) for name, column in self.columns().items() if name not in columns}
        return type(self)(**rest, **columns)

    def having(self, **columns: Any) -> Self:
        return type(self)(**self.columns() | columns)


def _numbered(rows: Rows) -> Rows:
    """Numbers are quicker to index by than a mask. A mask that keeps all or none needs no copy at all."""
    if isinstance(rows, slice) or rows.dtype.kind != "b":
        return rows
    numbers = rows.nonzero()[0]
    return numbers if 0 < len(numbers) < len(rows) else slice(len(numbers))


def take(column: Column, rows: Rows) -> Column:
    """``column[rows]``, by numpy's fastest route for arrays of vectors."""
    source: Any = column
    if type(source) is not np.ndarray or isinstance(rows, slice):
        return source[rows]
    found: Any = source.compress(rows, 0) if rows.dtype.kind == "b" else source.take(rows, 0)
    return found


def join(parts: Sequence[Column]) -> Column:
    """The rows of one or more columns or tables of one kind, end to end."""
    items: Sequence[Any] = parts
    joined: Any = items[0]
    if len(items) == 1:
        return joined
    if isinstance(joined, np.ndarray):
        joined = np.concatenate(items)
    elif isinstance(joined, Ragged):
        joined = Ragged(join([item.values for item in items]), np.concatenate([item.counts for item in items]))
    else:
        joined = type(joined)(*[join([getattr(item, name) for item in items]) for name in joined.__dataclass_fields__])
    return joined
