"""A list of lists whose values are put together only for the rows that something asks for."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from .indexing import Array, RowNumbers
from .table import Ragged, Rows


class Deferred(Ragged[Any]):
    _gather: Callable[[RowNumbers], Any]

    def __init__(self, counts: Array, gather: Callable[[RowNumbers], Any]) -> None:
        """``gather`` returns the values of the rows that it is given, end to end."""
        vars(self).update(counts=counts, _gather=gather)

    @cached_property
    def values(self) -> Any:
        return self._gather(np.arange(len(self)))

    def __getitem__(self, rows: Rows) -> Ragged[Any]:
        if "values" in vars(self):
            return super().__getitem__(rows)
        chosen, gather = np.arange(len(self))[rows], self._gather
        return Deferred(self.counts[chosen], lambda some: gather(chosen[some]))

    def row(self, index: int) -> Any:
        return self[np.array([index])].values
