"""Takes checked columns out of parsed JSON. A fault raises ``DamageError``, which names the field."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ...arrays.indexing import Array

LARGEST = 1e15
"""Far above any real volume or id, yet small enough that no query overflows."""


class DamageError(Exception):
    pass


class Values:
    """The values that one field has in all records, with the path that leads to them."""

    def __init__(self, items: list[Any], where: str) -> None:
        self.items, self.where = items, where

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, key: str) -> Values:
        where = f"{self.where}.{key}".lstrip(".")
        try:
            return Values([item[key] for item in self.of_type("an object", dict)], where)
        except KeyError:
            raise DamageError(f"{where} is missing") from None

    def optional(self, key: str, default: Any) -> Values:
        """A field that the first release did not write."""
        where = f"{self.where}.{key}".lstrip(".")
        return Values([item.get(key, default) for item in self.of_type("an object", dict)], where)

    def require(self, condition: Any, fault: str) -> None:
        if not np.all(condition):
            raise DamageError(f"{self.where} {fault}")

    def each(self) -> list[Values]:
        return [Values([item], self.where) for item in self.items]

    def where_true(self, mask: Iterable[bool]) -> Values:
        return Values([item for item, keep in zip(self.items, mask, strict=True) if keep], self.where)

    def of_type(self, kind: str, *types: type) -> list[Any]:
        self.require(set(map(type, self.items)) <= set(types), f"must be {kind}")
        return self.items

    def lengths(self, least: int = 0) -> Array:
        lengths = np.fromiter(map(len, self.of_type("a list", list)), np.intp, len(self))
        self.require(lengths >= least, f"must have at least {least} entries")
        return lengths

    def entries(self, count: int | None = None) -> Values:
        """The entries of all these lists, end to end. There must be ``count`` in all, if that is given."""
        lists = self.of_type("a list", list)
        entries = Values(lists[0] if len(lists) == 1 else list(chain.from_iterable(lists)), f"{self.where}[]")
        self.require(count in (None, len(entries)), f"must have {count} entries")
        return entries

    def texts(self) -> list[str]:
        """Null is read as empty."""
        return [item or "" for item in self.of_type("text", str, type(None))]

    def flags(self) -> Array:
        return np.array(self.of_type("true or false", bool), bool)

    def choices(self, names: Sequence[str]) -> Array:
        """The position of each among the names."""
        self.require(set(self.texts()) <= set(names), f"must be one of {', '.join(names)}")
        return np.array([names.index(item) for item in self.items], np.intp)

    def numbers(self, least: float = -LARGEST, most: float | Array = LARGEST) -> Array:
        try:
            numbers = np.fromiter(self.of_type("a number", int, float), float, len(self))
        except OverflowError:
            numbers = np.full(len(self), np.inf)
        self.require((numbers >= least) & (numbers <= most), "is out of range")
        return numbers

    def integers(self, least: float = 0, most: float | Array = LARGEST) -> Array:
        numbers = self.numbers(least, most)
        integers = numbers.astype(np.int64)
        self.require(integers == numbers, "must be a whole number")
        return integers

    def indices(self, count: int | Array) -> Array:
        return self.integers(0, count - 1)

    def vectors(self, width: int = 3, least: float = -LARGEST, most: float = LARGEST) -> Array:
        self.require(self.lengths() == width, f"must have {width} numbers")
        return self.entries().numbers(least, most).reshape(-1, width)

    def flat_vectors(self, width: int, largest: float) -> Array:
        numbers = self.entries().numbers(-largest, largest)
        self.require(len(numbers) % width == 0, f"must have {width} numbers for each entry")
        return numbers.reshape(-1, width)
