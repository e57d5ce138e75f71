"""A sound at a point: its beam, the ring of its own space, and what the other spaces pass on."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from ..arrays import Array, best_of_groups, owners_of, sum_by
from ..diagnostics import Point
from ..table import Ragged, join
from .arrivals import Arrivals, approach, through_openings, ways_in
from .bands import SILENCE_DB, SPEED_OF_SOUND, decibels, power_of
from .beams import NEAREST, Beam
from .columns import Columns
from .diffusion import winding
from .heard import Heard
from .paths import paths
from .propagation import Propagation
from .rectangles import dot
from .spill import spill

_SPILL_DB = 30.0
"""Spill evens out steps of up to this much between cells."""


class SoundField:
    """Powers are relative to the source's at one metre in the open. Points are (3, n)."""

    def __init__(self, propagation: Propagation, beams: list[Beam]) -> None:
        """The first beam takes the shortest ways, whatever doors are on them."""
        self._propagation, self._diffusion, self._layout = propagation, propagation.diffusion, propagation.layout
        self._beams = [(beam, beam.gains(propagation.gate_losses)) for beam in beams]
        self._space = self._layout.spaces.of_cell[beams[0].routes.steps.cell[0]]
        self._glow = np.zeros(3)
        sent = self._sent_outdoors() if self._layout.spaces.exposure[self._space] >= 1 else self._sent_indoors()
        self._flows = self._diffusion.flows(propagation.network.solve(sent), sent)
        self._inflow = ways_in(self._flows, propagation.side_gains)
        self._ceilings = np.broadcast_to(np.inf, (len(self._layout.exits), 3))

    def bands(self, cells: Array, points: Array) -> Array:
        """(n, 3) dB."""
        levels, room = self._formula(cells, points), np.full(len(cells), _SPILL_DB)
        spill(self._layout, self._propagation.gate_losses, self._formula, cells, points, levels, self._ceilings, room)
        return levels

    def hear(self, cells: Array, points: Array, rooms: list[int | None], volume: float) -> list[Heard]:
        bands, count = self.bands(cells, points), len(cells)
        direct, own, passed = self._parts(cells, points)
        scale = (
            power_of(bands) / (own + np.maximum(direct, passed) + 1e-300) * (bands.max(axis=1) > SILENCE_DB)[:, None]
        )
        beamed, routes = self._beamed(cells, points, direct)
        reaches = self._diffusion.routes.measure(cells, points)
        ways = through_openings(self._diffusion, self._flows, self._inflow, points, reaches)
        rest, offered = np.maximum(passed - direct, 0), sum_by(ways.listener, ways.power, count)
        ways = ways.having(power=ways.power * (rest / (offered + 1e-300))[ways.listener])
        # What only echoes back from next door has no way in of its own.
        own, rest = own + rest * (offered <= 0), rest * (offered > 0)
        arrivals = join([beamed, ways])
        arrivals = arrivals[arrivals.listener.argsort(kind="stable")].sharing((direct + rest) * scale)
        all_heard = Columns(bands, decibels(own * scale), arrivals, volume).heard(rooms)
        return [replace(heard, **routes.get(row, {})) for row, heard in enumerate(all_heard)]

    def _formula(self, cells: Array, points: Array) -> Array:
        direct, own, passed = self._parts(cells, points)
        # What the spaces pass on includes the beam, scattered at each opening, so the two are not added.
        return decibels(own + np.maximum(direct, passed))

    def _parts(self, cells: Array, points: Array) -> tuple[Array, Array, Array]:
        own = self._glow * self._decayed(cells, points) * (self._layout.spaces.of_cell[cells] == self._space)[:, None]
        return self._direct(cells, points), own, self._diffusion.levels(self._flows, cells, points)

    def _direct(self, cells: Array, points: Array) -> Array:
        found = [beam.rays(gains, cells, points).strongest(len(cells)) for beam, gains in self._beams]
        if len(found) == 1:
            return found[0]
        # A way round is never louder than the short way with its doors open, so shutting a door raises nothing.
        shortest = self._beams[0][0]
        return np.minimum(np.maximum(*found), shortest.rays(shortest.narrows, cells, points).strongest(len(cells)))

    def _decayed(self, cells: Array, points: Array) -> Array:
        reaches, found = self._beams[0][0].routes.measure(cells, points), np.zeros((len(cells), 3))
        found[reaches.point] = np.exp(-self._diffusion.decay[self._space] * winding(reaches)[:, None])
        return found

    def _sent_indoors(self) -> Array:
        """What goes out by each side of the source's own space. Also settles how loud that space's walls are."""
        diffusion, spaces = self._diffusion, self._layout.spaces
        patches = diffusion.patches[spaces.of_cell[diffusion.patches.cell] == self._space]
        decayed, wall = self._decayed(patches.cell, patches.point.T) * patches.area[:, None], patches.side < 0
        openings, count = patches[~wall], len(diffusion.area)
        struck = self._incident(openings.cell, openings.side, openings.point.T) * openings.area[:, None]
        # A power of 1 at one metre is as much sound as an opening of this area lets in at a level of 1.
        total = 16 * np.pi
        struck *= np.minimum(0.95 * total / (struck.sum(axis=0) + 1e-300), 1)
        glow = diffusion.wall_glow(self._space, decayed[wall].sum(axis=0), decayed[~wall].sum(axis=0))
        sheltered = 1 - spaces.exposure[self._space]
        self._glow = (
            glow * (total - struck.sum(axis=0)) * sheltered * spaces.wall_area[self._space] / spaces.area[self._space]
        )
        return sum_by(openings.side, struck + self._glow * decayed[~wall], count) / diffusion.area[:, None]

    def _sent_outdoors(self) -> Array:
        """What the beam brings to each side that leads from the open air into an enclosed space."""
        layout, enclosed = self._layout, self._diffusion.enclosed
        sides = (~enclosed & enclosed[np.arange(len(enclosed)) ^ 1]).nonzero()[0]
        cells = layout.gates.cells[layout.pieces.values[layout.pieces.starts[sides >> 1]], sides & 1]
        sent = np.zeros((len(enclosed), 3))
        sent[sides] = self._incident(cells, sides, self._diffusion.shapes.center[:, sides])
        return sent

    def _incident(self, cells: Array, sides: Array, points: Array) -> Array:
        """The level from all round that would bring as much to points on openings as the beam does."""
        toward, shapes = self._beams[0][0].position[:, None] - points, self._diffusion.shapes[sides]
        squared = dot(toward, toward) + NEAREST**2
        slant = np.abs(dot(toward, shapes.normal)) / np.sqrt(squared)
        # One point stands for much of an opening, most of which is further off than a source that is close to it.
        return (
            4
            * self._direct(cells, points)
            * (slant * squared / (squared + np.minimum(shapes.areas, 4) / np.pi))[:, None]
        )

    def _beamed(self, cells: Array, points: Array, direct: Array) -> tuple[Arrivals, dict[int, dict[str, Any]]]:
        """One arrival for each point that a beam reaches; and by point, the rest of what ``Heard`` holds."""
        all_rays = [beam.rays(gains, cells, points) for beam, gains in self._beams]
        beam = owners_of(np.array([len(rays.point) for rays in all_rays]))
        point, step = join([rays.point for rays in all_rays]), join([rays.step for rays in all_rays])
        power = join([rays.power for rays in all_rays]).sum(axis=1) / (direct.sum(axis=1)[point] + 1e-300)
        directions = join([approach(r.strings.start, r.strings.crossing, points[:, r.point]).T for r in all_rays])
        best = best_of_groups(point, power.round(9))
        best = best[power[best] > 0]
        rows, distances = point[best], join([rays.strings.length for rays in all_rays])[best]
        places = points.T[rows] + directions[best] * distances[:, None]

        # Two ways of about equal strength share the direction, so that it swings from one to the other.
        weights = power**4
        heading = sum_by(point, directions * weights[:, None], len(cells))[rows]
        heading /= sum_by(point, weights, len(cells))[rows, None]
        focus = np.linalg.norm(heading, axis=1)
        heading = np.where(focus[:, None] > 1e-9, heading / (focus[:, None] + 1e-300), (0, 0, 1))
        spread = 1 - np.minimum(focus, 1) * np.minimum(distances / NEAREST, 1)
        traces = self._traces(beam[best], step[best], points[:, rows])
        routes = {
            row: {"distance": metres, "delay": metres / SPEED_OF_SOUND, "apparent_position": tuple(at), "trace": trace}
            for row, metres, at, trace in zip(rows.tolist(), distances.tolist(), places.tolist(), traces, strict=True)
        }
        return Arrivals(rows, np.zeros_like(rows), places, heading, spread, direct[rows]), routes

    @cached_property
    def _doorless_exits(self) -> Ragged[Array]:
        exits = self._layout.exits
        return exits.where(self._propagation.gate_losses[exits.values >> 1] == 0)

    def _traces(self, beams: Array, steps: Array, listeners: Array) -> list[Callable[[], tuple[Point, ...]]]:
        """For each listener, a function that gives its path. The first to be called works out all of them."""

        @cache
        def all_paths() -> dict[int, tuple[Point, ...]]:
            found: dict[int, tuple[Point, ...]] = {}
            for number, (beam, _) in enumerate(self._beams):
                rows = (beams == number).nonzero()[0]
                lines = paths(beam.routes, self._doorless_exits, steps[rows], listeners[:, rows])
                found.update(zip(rows.tolist(), lines, strict=True))
            return found

        return [partial(lambda row: all_paths()[row], row) for row in range(len(steps))]
