"""Where a map's cells are, and which of them share a side.

Cells are ``(column, row)`` pairs, numbered as in Tiled. In the map's own space columns run along +X and rows along -Y.
An array over a grid is indexed ``[row, column]``, counting from the grid's first cell.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from ..arrays.indexing import Array

Cell = tuple[int, int]

_ROWS_RUN_DOWN = np.array([1, -1])
_AROUND = np.array([(column, row) for row in (-1, 0, 1) for column in (-1, 0, 1)])


class Shape(StrEnum):
    SQUARE = "SQUARE"
    ISOMETRIC = "ISOMETRIC"
    """A square grid that stands on its corner."""
    STAGGERED = "STAGGERED"
    """Diamonds laid like bricks."""
    HEX = "HEX"


@dataclass(frozen=True)
class Grid:
    size: tuple[int, int]
    """Columns and rows."""
    first: Cell = (0, 0)
    shape: Shape = Shape.SQUARE
    stagger_columns: bool = False
    """Whether every other column is shifted down, rather than every other row to the right."""
    stagger_even: bool = False
    """Whether the even ones are shifted, rather than the odd."""
    cell_size: tuple[float, float] = (1.0, 1.0)
    hex_side: float = 0.5
    """The length of a hex's two upright sides, as a share of its size in that direction."""

    @property
    def staggered(self) -> bool:
        return self.shape in (Shape.STAGGERED, Shape.HEX)

    def full(self, value: int, dtype: type) -> Array:
        return np.full(self.size[::-1], value, dtype)

    def contains(self, cells: Array) -> Array:
        return ((cells >= self.first) & (cells < np.add(self.first, self.size))).all(axis=-1)

    def index(self, cells: Array) -> tuple[Array, Array]:
        """What picks these cells out of an array over the grid."""
        return cells[..., 1] - self.first[1], cells[..., 0] - self.first[0]

    def cells_where(self, mask: Array) -> Array:
        return np.argwhere(mask)[:, ::-1] + self.first

    def reframed(self, values: Array, first: Cell) -> Array:
        """An array that starts at another first cell, cropped to this grid and filled out with zeros."""
        result = np.zeros(self.size[::-1], values.dtype)
        self.paste(result, values, first)
        return result

    def paste(self, target: Array, values: Array, first: Cell) -> None:
        """Copy an array that starts at another first cell into one over this grid, as far as they overlap."""
        column, row = first[0] - self.first[0], first[1] - self.first[1]
        values = values[max(-row, 0) :, max(-column, 0) :]
        window = target[max(row, 0) :, max(column, 0) :][: values.shape[0], : values.shape[1]]
        window[:] = values[: window.shape[0], : window.shape[1]]

    def shifted(self, cells: Array) -> Array:
        """Whether each cell is in a shifted row or column."""
        return (cells[..., 0 if self.stagger_columns else 1] & 1) != self.stagger_even

    @cached_property
    def steps(self) -> tuple[tuple[int, int, bool | None], ...]:
        """Each shared side once, as the step right and down across it, and which cells have it.

        That is True for the shifted cells, False for the others, and None for all.
        """
        right, down = (1, 0, None), (0, 1, None)
        if not self.staggered:
            return right, down
        slants = (1, 1, True), (-1, 1, self.stagger_columns)
        if self.shape == Shape.HEX:
            return right, down, *slants
        return right if self.stagger_columns else down, *slants

    def neighbours(self, cells: Array) -> Array:
        """(cells, sides, 2): the cells across each side, whether on the map or not."""
        onward = [(self._having(cells, kind), (right, down)) for right, down, kind in self.steps]
        back = [(self._having(cells - (right, down), kind), (-right, -down)) for right, down, kind in self.steps]
        present, steps = zip(*onward, *back, strict=True)
        return (cells[:, None] + steps)[np.stack(present, axis=1)].reshape(len(cells), len(self.outline), 2)

    def _having(self, cells: Array, kind: bool | None) -> Array:
        return np.ones(len(cells), bool) if kind is None else self.shifted(cells) == kind

    @cached_property
    def outline(self) -> Array:
        """The corners of a cell about its middle, anticlockwise."""
        side = self.hex_side
        if self.shape == Shape.SQUARE:
            corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        elif self.shape != Shape.HEX:
            corners = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])
        else:
            corners = np.array([(0, -1), (1, -side), (1, side), (0, 1), (-1, side), (-1, -side)])
            corners = corners[::-1, ::-1] if self.stagger_columns else corners
        return corners * self.cell_size / 2

    @property
    def _pitch(self) -> float:
        """The step from one staggered row to the next, as a share of a cell."""
        return {Shape.STAGGERED: 0.5, Shape.HEX: (1 + self.hex_side) / 2}.get(self.shape, 1)

    @cached_property
    def _axes(self) -> Array:
        """How far one column, and one row, moves a cell."""
        if self.shape == Shape.ISOMETRIC:
            axes = np.array([(0.5, 0.5), (-0.5, 0.5)])
        else:
            axes = np.diag((self._pitch, 1) if self.stagger_columns else (1, self._pitch))
        return axes * self.cell_size * _ROWS_RUN_DOWN

    def centers(self, cells: Array) -> Array:
        places = cells + 0.5
        if self.staggered:
            along = 1 if self.stagger_columns else 0
            places[..., along] += self.shifted(cells) / 2
            # Rows interlock, so a cell is longer than the step between them.
            places[..., 1 - along] += (1 / self._pitch - 1) / 2
        return places @ self._axes

    def corners(self, cells: Array) -> Array:
        """(cells, sides, 2) points."""
        return self.centers(cells)[:, None] + self.outline

    def lattice(self) -> tuple[Array, Array]:
        """The distinct corners of all cells, and (cells, sides) indices into them, in reading order."""
        # With these sizes every corner lies on whole numbers, whatever the shape.
        whole = replace(self, cell_size=(4, 4), hex_side=0.5)
        cells = self.cells_where(self.full(True, bool))
        middles, reach = whole.centers(cells).round().astype(np.int64), whole.outline.astype(np.int64)
        middles -= middles.min(axis=0) - 2
        strides = (1, middles[:, 0].max() + 3)
        _, firsts, corners = np.unique((middles @ strides)[:, None] + reach @ strides, True, True)
        cell, side = np.divmod(firsts, len(reach))
        return self.centers(cells[cell]) + self.outline[side], corners.astype(np.int32).reshape(len(cells), -1)

    def places(self, points: Array) -> Array:
        """Points as fractional columns and rows. Rounded down they are exact, or within one if staggered."""
        return points @ np.linalg.inv(self._axes)

    def cells_at(self, points: Array) -> Array:
        """The cell under each of (n, 2) points, whether on the map or not."""
        cells = np.floor(np.nan_to_num(self.places(points), nan=np.inf).clip(-(2**30), 2**30)).astype(np.int64)
        if not self.staggered:
            return cells
        near = cells[:, None] + _AROUND
        outward = (np.roll(self.outline, -1, axis=0) - self.outline)[:, ::-1] * _ROWS_RUN_DOWN
        outward /= (outward * self.outline).sum(axis=1, keepdims=True)
        # How much each nearby cell would have to grow to hold the point.
        growth = ((points[:, None] - self.centers(near)) @ outward.T).max(axis=2)
        return near[np.arange(len(near)), growth.argmin(axis=1)]


def regular_cell_size(shape: Shape, stagger_columns: bool, across: float) -> tuple[float, float]:
    """The size of an unstretched cell that measures this much from one side to the opposite one."""
    if shape == Shape.HEX:
        long = across * 2 / 3**0.5
        return (long, across) if stagger_columns else (across, long)
    return (across, across) if shape == Shape.SQUARE else (across * 2**0.5, across * 2**0.5)
