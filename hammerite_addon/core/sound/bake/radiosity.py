"""Sound after any number of reflections: the solution of ``x = source + shares @ x``, in three bands at once.

The matrix is factored once by nested dissection. It has no negative entries, so nothing cancels, and single precision
holds however quiet the sound is. Arrays of sound are (3 bands, patches, sources).
"""

from dataclasses import dataclass

import numpy as np

from ...arrays.indexing import Array
from ...steps import Steps
from ..baked import TILE, first_of
from .probes import halves

_NEGLIGIBLE = 1e-13
"""A share under this is dropped, which keeps distant parts of a level apart."""


@dataclass(frozen=True, eq=False)
class _Step:
    """The elimination of some patches, in terms of those that remain."""

    own: Array
    rest: Array
    inverse: Array
    to_rest: Array
    from_rest: Array


class Radiosity:
    def __init__(self, count: int) -> None:
        self._count = count
        self._steps: list[_Step] = []

    def factor(self, rows: Array, columns: Array, shares: Array) -> Steps["Radiosity"]:
        """Each entry joins the front of the earlier of its two patches' tiles."""
        tile = np.minimum(rows, columns) // TILE
        order = tile.argsort(kind="stable")
        self._entries = rows[order], columns[order], shares[order]
        self._first = first_of(tile[order], -(-self._count // TILE))
        self._earliest = np.arange(self._count)
        for ends in self._entries[:2]:
            self._earliest[ends[::-1]] = np.minimum(tile[order][::-1] * TILE, self._earliest[ends[::-1]])
        if self._count:
            yield from self._eliminate(0, self._count)
        del self._entries
        return self

    def _eliminate(self, start: int, stop: int) -> Steps[tuple[Array, Array]]:
        """Eliminate the patches that only this run of tiles refers to. Return the others, and their matrix."""
        if stop - start <= TILE:
            some = slice(*self._first[start // TILE :][:2])
            rows, columns, shares = (column[some] for column in self._entries)
            patches = np.unique(np.concatenate([rows, columns]))
            front = np.zeros((3, len(patches), len(patches)), np.float32)
            front[:, patches.searchsorted(rows), patches.searchsorted(columns)] = shares.T
        else:
            middle = halves(start, stop)
            parts = [(yield from self._eliminate(start, middle)), (yield from self._eliminate(middle, stop))]
            patches = np.union1d(parts[0][0], parts[1][0])
            front = np.zeros((3, len(patches), len(patches)), np.float32)
            for own, matrix in parts:
                at = patches.searchsorted(own)
                for band in range(3):
                    front[band][np.ix_(at, at)] += matrix[band]
                    yield stop / self._count
        inner = (self._earliest[patches] >= start) & (patches < stop)
        left, pivots = np.ones(len(patches), bool), np.flatnonzero(inner)
        for first in range(0, len(pivots), TILE):
            own = pivots[first : first + TILE]
            left[own] = False
            across, down = front.take(own, axis=1), front.take(own, axis=2)
            rest = np.flatnonzero(left & (np.maximum(across.max(axis=(0, 1)), down.max(axis=(0, 2))) > _NEGLIGIBLE))
            inverse = _flushed(np.linalg.inv(np.eye(len(own)) - across[:, :, own]).astype(np.float32))
            from_rest = _flushed(_product(inverse, across.take(rest, axis=2)))
            step = _Step(patches[own], patches[rest], inverse, down.take(rest, axis=1), from_rest)
            for some in np.array_split(np.arange(len(rest)), 1 + len(rest) ** 2 // 200_000):
                front[:, rest[some, None], rest] += _product(step.to_rest[:, some], step.from_rest)
                yield stop / self._count
            self._steps.append(step)
        return patches[left], front.compress(left, axis=1).compress(left, axis=2)

    def solve(self, sound: Array, floor: float) -> Steps[Array]:
        """Turn sources into the solution, in place. Flag the patches where it is over the floor; it is rough below."""
        peak = _peaks(sound)
        for step in self._steps:
            if peak[step.own].max() > floor / 10:
                sound[:, step.own] = own = _product(step.inverse, sound.take(step.own, axis=1))
                rest = _product(step.to_rest, own)
                rest += sound.take(step.rest, axis=1)
                sound[:, step.rest], peak[step.own], peak[step.rest] = rest, _peaks(own), _peaks(rest)
                yield 0.0
        for step in reversed(self._steps):
            if len(loud := (peak[step.rest] > floor).nonzero()[0]):
                own = sound.take(step.own, axis=1) + _heard(step.from_rest, sound, step.rest, loud)
                sound[:, step.own], peak[step.own] = own, _peaks(own)
                yield 0.5
        return peak > floor


class Gathering:
    """A sparse matrix from patches to places, as a dense block for each tile of places."""

    def __init__(self, rows: Array, columns: Array, shares: Array, count: int) -> None:
        self._count, self._blocks = count, []
        first = first_of(rows // TILE, -(-count // TILE))
        for tile in range(len(first) - 1):
            some = slice(first[tile], first[tile + 1])
            patches, at = np.unique(columns[some], return_inverse=True)
            block = np.zeros((3, min(TILE, count - tile * TILE), len(patches)), np.float32)
            block[:, rows[some] % TILE, at] = shares[some].T
            self._blocks.append((patches, block))

    def gather(self, sound: Array, loud: Array) -> Steps[Array]:
        """(3, places, sources), from the flagged patches."""
        found = np.zeros((3, self._count, sound.shape[2]), np.float32)
        for tile, (patches, block) in enumerate(self._blocks):
            if len(own := loud[patches].nonzero()[0]):
                found[:, tile * TILE : (tile + 1) * TILE] = _heard(block, sound, patches, own)
                yield tile / len(self._blocks)
        return found


def _heard(shares: Array, sound: Array, patches: Array, loud: Array) -> Array:
    """The product of the shares and these patches' sound, from the first of the loud columns to the last."""
    some = slice(loud[0], loud[-1] + 1)
    return _product(shares[:, :, some], sound.take(patches[some], axis=1))


def _product(left: Array, right: Array) -> Array:
    """``left @ right``. Blender's numpy has no tuned BLAS, which makes this form 2 to 10 times as fast there."""
    return np.einsum("bik,bjk->bij", left, np.ascontiguousarray(right.transpose(0, 2, 1)))


def _peaks(sound: Array) -> Array:
    """For each patch, a bound on its sound from any source in any band. A sum is far quicker than a maximum."""
    return np.einsum("bps->bp", sound).max(axis=0)


def _flushed(shares: Array) -> Array:
    """Numbers too small for single precision are very slow on some processors."""
    return np.where(shares > _NEGLIGIBLE, shares, np.float32(0))
