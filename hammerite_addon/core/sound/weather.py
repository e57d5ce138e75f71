"""Weather: sound that fills exposed spaces, and finds its way from them into the rest."""

import numpy as np

from ..arrays.indexing import Array, blocks
from ..arrays.table import join
from .arrivals import Arrivals, through_openings, ways_in
from .bands import SILENCE_DB, decibels, power_of
from .columns import Columns
from .diffusion import PAIRS_AT_ONCE
from .propagation import Propagation
from .spill import Fade, Neighborhoods


class WeatherField:
    """Levels are relative to the open air's. Points are (3, n), each with the cell that it is in, or -1."""

    def __init__(self, propagation: Propagation, neighborhoods: Neighborhoods) -> None:
        self._diffusion, layout = propagation.diffusion, propagation.layout
        graph = layout.graph
        coming = propagation.network.solve(propagation.side_exposure[:, None].repeat(3, axis=1))
        self._flows = self._diffusion.flows(coming)
        self._inflow = ways_in(self._flows, propagation.side_gains, propagation.side_exposure)
        # Solid, the last entry, is like an excluded room.
        heard = np.append(~graph.room_brushes.excluded[graph.rooms.cells.owners], False)
        self._exposure = np.append(layout.spaces.exposure[layout.spaces.of_cell], 0)[:, None] * heard[:, None]
        self._enclosed = heard & (self._exposure[:, 0] < 1)
        ceilings = self._exposed(slice(0, -1), propagation.ceilings.of(self._flows))
        self._fade = Fade(neighborhoods, propagation.gate_losses, ceilings)

    def bands(self, cells: Array, points: Array) -> Array:
        """(n, 3) dB."""
        found = decibels(self._exposure[cells].repeat(3, axis=1))
        rows = self._enclosed[cells].nonzero()[0]
        if len(rows):
            cells, points = cells[rows], points.take(rows, axis=1)
            found[rows] = self._fade.levels(self._formula, cells, points, self._formula(cells, points))
        return found

    def listen(self, cells: Array, points: Array) -> Columns:
        if len(cells) == 1 and self._enclosed[cells[0]]:
            return Columns(*self._listen(cells, points))
        found = decibels(self._exposure[cells].repeat(3, axis=1))
        all_round, rows = found.copy(), self._enclosed[cells].nonzero()[0]
        if not len(rows):
            return Columns.all_round(found)
        parts = []
        for block in blocks(self._diffusion.routes.by_cell.counts[cells[rows]], PAIRS_AT_ONCE):
            some = rows[block]
            found[some], all_round[some], arrivals = self._listen(cells[some], points.take(some, axis=1))
            parts.append(arrivals.having(listener=some[arrivals.listener]))
        return Columns(found, all_round, join(parts))

    def _listen(self, cells: Array, points: Array) -> tuple[Array, Array, Arrivals]:
        reaches = self._diffusion.routes.measure(cells, points)
        own = self._exposed(cells, self._diffusion.heard(self._flows, reaches, len(cells)))
        bands = self._fade.levels(self._formula, cells, points, own)
        power, exposure = power_of(bands), self._exposure[cells]
        audible = bands.max(axis=1, keepdims=True) > SILENCE_DB
        arrivals = through_openings(self._diffusion, self._flows, self._inflow, points, reaches)
        arrivals = arrivals.sharing((power - exposure) * (audible & (power > exposure * (1 + 1e-9))))
        directed = np.bincount(arrivals.listener, minlength=len(cells))[:, None] > 0
        return bands, np.where(directed, decibels(exposure), bands), arrivals

    def _exposed(self, cells: Array | slice, indoors: Array) -> Array:
        exposure = self._exposure[cells]
        return decibels(np.minimum(exposure + (1 - exposure) * indoors, 1))

    def _formula(self, cells: Array, points: Array) -> Array:
        return self._exposed(cells, self._diffusion.levels(self._flows, cells, points))
