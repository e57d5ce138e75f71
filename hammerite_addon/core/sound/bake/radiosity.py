"""Sound after any number of reflections: the solution of ``x = source + shares @ x``, in three bands at once.

The matrix is factored once by nested dissection. It has no negative entries, so nothing cancels, and single precision
holds however quiet the sound is.
"""

import numpy as np

from ...arrays.indexing import Array
from ...steps import Steps
from ..baked import TILE, first_of
from .fields import Transfer, product
from .positions import halves

_COLUMNS_AT_ONCE = 192
"""So that they stay in the processor's cache, which is several times as fast."""
_NEGLIGIBLE = 1e-13
"""A share under this is dropped, which keeps distant parts of a level apart."""


def factored(rows: Array, columns: Array, shares: Array, count: int) -> Steps[list[Transfer]]:
    """The transfers that turn a source into the solution, given the matrix's entries."""
    dissection = _Dissection(rows, columns, shares, count)
    if count:
        yield from dissection.eliminate(0, count)
    return dissection.forward + dissection.backward[::-1]


class _Dissection:
    def __init__(self, rows: Array, columns: Array, shares: Array, count: int) -> None:
        """Each entry joins the front of the earlier of its two patches' tiles."""
        self._count, self.forward, self.backward = count, list[Transfer](), list[Transfer]()
        tile = np.minimum(rows, columns) // TILE
        order = tile.argsort(kind="stable")
        self._entries = rows[order], columns[order], shares[order]
        self._first = first_of(tile[order], -(-self._count // TILE))
        self._earliest = np.arange(self._count)
        for ends in self._entries[:2]:
            self._earliest[ends[::-1]] = np.minimum(tile[order][::-1] * TILE, self._earliest[ends[::-1]])

    def eliminate(self, start: int, stop: int) -> Steps[tuple[Array, Array]]:
        """Eliminate the patches that only this run of tiles refers to. Return the others, and their matrix."""
        if stop - start <= TILE:
            some = slice(*self._first[start // TILE :][:2])
            rows, columns, shares = (column[some] for column in self._entries)
            patches = np.unique(np.concatenate([rows, columns]))
            front = np.zeros((3, len(patches), len(patches)), np.float32)
            front[:, patches.searchsorted(rows), patches.searchsorted(columns)] = shares.T
        else:
            middle = halves(start, stop)
            parts = [(yield from self.eliminate(start, middle)), (yield from self.eliminate(middle, stop))]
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
            to_rest, involved = down.take(rest, axis=1), np.append(own, rest)
            to_own = _flushed(product(inverse, across.take(involved, axis=2)))
            for column in range(0, len(rest), _COLUMNS_AT_ONCE):
                some = slice(column, column + _COLUMNS_AT_ONCE)
                entries = rest[:, None] * len(patches) + rest[some]
                for matrix, to, back in zip(front, to_rest, to_own[:, :, len(own) :], strict=True):
                    matrix.reshape(-1)[entries] += product(to, back[:, some].copy())
                yield stop / self._count
            self.forward.append(Transfer(patches[rest], patches[own], _flushed(product(to_rest, inverse))))
            self.backward.append(Transfer(patches[own], patches[involved], to_own))
        return patches[left], front.compress(left, axis=1).compress(left, axis=2)


def _flushed(shares: Array) -> Array:
    """Numbers too small for single precision are very slow on some processors."""
    return np.where(shares > _NEGLIGIBLE, shares, np.float32(0))
