"""What many listeners hear of one source, in arrays, and the same as objects."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array
from .arrivals import Arrivals
from .bands import decibels, level_db
from .heard import Arrival, Heard


@dataclass(frozen=True, eq=False)
class Columns:
    bands_db: Array
    all_round_db: Array
    arrivals: Arrivals
    volume: float = 0.0
    """Still to be added to the levels."""

    @staticmethod
    def all_round(bands_db: Array) -> Columns:
        none, nowhere = np.zeros(0, np.intp), np.zeros((0, 3))
        return Columns(bands_db, bands_db, Arrivals(none, none, nowhere, nowhere, np.zeros(0), nowhere))

    def levels(self) -> list[Array]:
        """For each listener: the bands, the level and the all-round bands."""
        return [column + self.volume for column in (self.bands_db, level_db(self.bands_db), self.all_round_db)]

    def ways(self) -> list[Array]:
        """For each arrival: the position, the direction, the bands, the level and the spread."""
        arrivals, bands = self.arrivals, decibels(self.arrivals.power)
        return [
            arrivals.position,
            arrivals.direction,
            bands + self.volume,
            level_db(bands) + self.volume,
            arrivals.spread,
        ]

    def heard(self, rooms: list[int | None]) -> list[Heard]:
        listed: list[tuple[Arrival, ...]] = [()] * len(rooms)
        columns = [column.tolist() for column in (self.arrivals.listener, self.arrivals.portal, *self.ways())]
        for row, portal, position, direction, bands, level, spread in zip(*columns, strict=True):
            listed[row] += (Arrival(portal or None, tuple(position), tuple(direction), tuple(bands), level, spread),)
        columns = [column.tolist() for column in self.levels()]
        return [
            Heard(room, tuple(bands), level, tuple(around), arrivals)
            for room, bands, level, around, arrivals in zip(rooms, *columns, listed, strict=True)
        ]
