"""The sound of several sources at once, and passing it on from some patches or places to others."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays.indexing import Array, distinct, find
from ...steps import Steps
from ..baked import TILE


@dataclass(frozen=True, eq=False)
class Field:
    """Sound at some patches or places. The others are silent, and in a large level they are most."""

    rows: Array
    """In order."""
    power: Array
    """(3 bands, rows, sources)"""

    @staticmethod
    def of_entries(rows: Array, sources: Array, power: Array, count: int) -> "Field":
        """From (n, 3) powers, for ``count`` sources."""
        rows, position = np.unique(rows, return_inverse=True)
        field = Field(rows, np.zeros((3, len(rows), count), np.float32))
        field.power[:, position, sources] = power.T
        return field

    def at(self, rows: Array) -> Array:
        """(3, rows, sources)"""
        position = find(self.rows, rows)
        found = np.zeros((3, len(rows), self.power.shape[2]), np.float32)
        found[:, position >= 0] = self.power.take(position[position >= 0], axis=1)
        return found

    def __add__(self, other: "Field") -> "Field":
        rows = distinct(self.rows, other.rows)
        return Field(rows, self.at(rows) + other.at(rows))


@dataclass(frozen=True, eq=False)
class Transfer:
    """Adds to each target its shares of the sound at the origins."""

    targets: Array
    origins: Array
    shares: Array
    """(3 bands, targets, origins)"""

    @cached_property
    def most(self) -> Array:
        """(3, origins): the greatest share that any target gets."""
        return self.shares.max(axis=1, initial=0)

    @cached_property
    def tiles(self) -> frozenset[int]:
        return frozenset((self.origins // TILE).tolist())


def transferred(start: Field, transfers: Sequence[Transfer], count: int, floor: float) -> Steps[Field]:
    """The sound in ``count`` rows after each transfer in turn, leaving out what would add less than the floor.

    The total over all sources is quick to pass on, and shows which few targets and origins are worth the product.
    """
    sound, totals = np.zeros((3, count, start.power.shape[2]), np.float32), np.zeros((3, count), np.float32)
    sound[:, start.rows], totals[:, start.rows] = start.power, start.power.sum(axis=2)
    sounding = set((start.rows // TILE).tolist())
    for number, transfer in enumerate(transfers):
        if sounding.isdisjoint(transfer.tiles):
            continue
        offered = totals.take(transfer.origins, axis=1)
        for band in (np.einsum("bj,bj->b", transfer.most, offered) > floor).nonzero()[0].tolist():
            gains = np.einsum("ij,j->i", transfer.shares[band], offered[band])
            if len(rows := (gains > floor).nonzero()[0]):
                targets, shares = transfer.targets.take(rows), transfer.shares[band].take(rows, axis=0)
                columns = (np.einsum("ij->j", shares) * offered[band] > floor / 10).nonzero()[0]
                origins = sound[band].take(transfer.origins.take(columns), axis=0)
                sound[band, targets] += product(shares.take(columns, axis=1), origins)
                totals[band, targets] += gains.take(rows)
                sounding.update((targets // TILE).tolist())
                yield number / len(transfers)
    rows = np.flatnonzero(totals.any(axis=0))
    return Field(rows, sound.take(rows, axis=1))


def product(left: Array, right: Array) -> Array:
    """``left @ right``. Blender's numpy has no tuned BLAS, which makes this form about three times as fast there."""
    return np.einsum("...ik,...kj->...ij", left, right)
