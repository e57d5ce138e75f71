"""A sound at a point: its beam, the ring of its own space, and what the other spaces pass on."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from ..arrays.indexing import Array, best_of_groups, sum_by
from ..arrays.table import Ragged, join
from ..geometry.rectangles import dot
from ..problems.diagnostics import Point
from .arrivals import Arrivals, approach, through_openings, ways_in
from .bands import SILENCE_DB, SPEED_OF_SOUND, decibels, power_of
from .beams import NEAREST, Beam, Rays
from .columns import Columns
from .diffusion import winding_of
from .heard import Heard
from .paths import paths
from .propagation import Propagation
from .spill import Fade, Neighborhoods


class SoundField:
    """Powers are relative to the source's at one metre in the open. Points are (3, n)."""

    def __init__(self, propagation: Propagation, neighborhoods: Neighborhoods, beam: Beam) -> None:
        self._propagation, self._diffusion, self._layout = propagation, propagation.diffusion, propagation.layout
        self._beam, self._gains = beam, beam.gains(propagation.gate_losses)
        self._space = self._layout.spaces.of_cell[beam.cell]
        self._glow = np.zeros(3)
        sent = self._sent_outdoors() if self._layout.spaces.exposure[self._space] >= 1 else self._sent_indoors()
        self._flows = self._diffusion.flows(propagation.network.solve(sent), sent)
        self._inflow = ways_in(self._flows, propagation.side_gains)
        self._at_home = (self._layout.spaces.of_cell == self._space)[:, None]
        ceilings = _level(beam.ceilings(self._gains), self._glow * self._at_home, propagation.ceilings.of(self._flows))
        self._fade = Fade(neighborhoods, propagation.gate_losses, ceilings)

    def hear(self, cells: Array, points: Array, rooms: list[int | None], volume: float) -> list[Heard]:
        count, rays = len(cells), self._beam.rays(self._gains, cells, points)
        reaches = self._diffusion.routes.measure(cells, points)
        direct, own = rays.strongest(count), self._own(cells, points)
        passed = self._diffusion.heard(self._flows, reaches, count)
        bands = self._fade.levels(self._formula, cells, points, _level(direct, own, passed))
        scale = (
            power_of(bands) / (own + np.maximum(direct, passed) + 1e-300) * (bands.max(axis=1) > SILENCE_DB)[:, None]
        )
        beamed, routes = self._beamed(rays, points, direct)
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
        direct = self._beam.rays(self._gains, cells, points).strongest(len(cells))
        return _level(direct, self._own(cells, points), self._diffusion.levels(self._flows, cells, points))

    def _own(self, cells: Array, points: Array) -> Array:
        """What the walls of the source's own space give."""
        found, rows = np.zeros((len(cells), 3)), self._at_home[cells, 0].nonzero()[0]
        if len(rows):
            found[rows] = self._glow * self._decayed(cells[rows], points.take(rows, axis=1))
        return found

    def _decayed(self, cells: Array, points: Array) -> Array:
        reaches, found = self._beam.routes.measure(cells, points), np.zeros((len(cells), 3))
        found[reaches.point] = np.exp(-self._diffusion.decay[self._space] * winding_of(reaches)[:, None])
        return found

    def _sent_indoors(self) -> Array:
        """What goes out by each side of the source's own space. Also settles how loud that space's walls are."""
        diffusion, spaces = self._diffusion, self._layout.spaces
        patches = diffusion.patches[spaces.of_cell[diffusion.patches.cell] == self._space]
        decayed, wall = self._decayed(patches.cell, patches.point.T) * patches.area[:, None], patches.side < 0
        openings, count = patches[~wall], len(diffusion.area)
        # The walls get what the openings would leave them with every door open, or shutting one would feed them.
        struck, unhindered = (
            self._incident(gains, openings.cell, openings.side, openings.point.T) * openings.area[:, None]
            for gains in (self._gains, self._beam.narrows)
        )
        # A power of 1 at one metre is as much sound as an opening of this area lets in at a level of 1.
        total = 16 * np.pi
        scale = np.minimum(0.95 * total / (unhindered.sum(axis=0) + 1e-300), 1)
        struck, on_walls = struck * scale, total - unhindered.sum(axis=0) * scale
        glow = diffusion.wall_glow(self._space, decayed[wall].sum(axis=0), decayed[~wall].sum(axis=0))
        sheltered = 1 - spaces.exposure[self._space]
        self._glow = glow * on_walls * sheltered * spaces.wall_area[self._space] / spaces.area[self._space]
        return sum_by(openings.side, struck + self._glow * decayed[~wall], count) / diffusion.area[:, None]

    def _sent_outdoors(self) -> Array:
        """What the beam brings to each side that leads from the open air into an enclosed space."""
        layout, enclosed = self._layout, self._diffusion.enclosed
        sides = (~enclosed & enclosed[np.arange(len(enclosed)) ^ 1]).nonzero()[0]
        cells = layout.gates.cells[layout.pieces.values[layout.pieces.starts[sides >> 1]], sides & 1]
        sent = np.zeros((len(enclosed), 3))
        sent[sides] = self._incident(self._gains, cells, sides, self._diffusion.shapes.center[:, sides])
        return sent

    def _incident(self, gains: Array, cells: Array, sides: Array, points: Array) -> Array:
        """The level from all round that would bring as much to points on openings as the beam does."""
        toward, shapes = self._beam.position[:, None] - points, self._diffusion.shapes[sides]
        squared = dot(toward, toward) + NEAREST**2
        slant = np.abs(dot(toward, shapes.normal)) / np.sqrt(squared)
        # One point stands for much of an opening, most of which is further off than a source that is close to it.
        return (
            4
            * self._beam.rays(gains, cells, points).strongest(len(cells))
            * (slant * squared / (squared + np.minimum(shapes.areas, 4) / np.pi))[:, None]
        )

    def _beamed(self, rays: Rays, points: Array, direct: Array) -> tuple[Arrivals, dict[int, dict[str, Any]]]:
        """One arrival for each point that the beam reaches; and by point, the rest of what ``Heard`` holds."""
        point, strings, count = rays.point, rays.strings, len(direct)
        power = rays.power.sum(axis=1) / (direct.sum(axis=1)[point] + 1e-300)
        directions = approach(strings.start, strings.crossing, points[:, point]).T
        best = best_of_groups(point, power.round(9))
        best = best[power[best] > 0]
        rows, distances = point[best], strings.length[best]
        places = points.T[rows] + directions[best] * distances[:, None]

        # Two ways of about equal strength share the direction, so that it swings from one to the other.
        weights = power**4
        heading = sum_by(point, directions * weights[:, None], count)[rows]
        heading /= sum_by(point, weights, count)[rows, None]
        focus = np.linalg.norm(heading, axis=1)
        heading = np.where(focus[:, None] > 1e-9, heading / (focus[:, None] + 1e-300), (0, 0, 1))
        spread = 1 - np.minimum(focus, 1) * np.minimum(distances / NEAREST, 1)
        traces = self._traces(rays.step[best], points[:, rows])
        routes = {
            row: {"distance": metres, "delay": metres / SPEED_OF_SOUND, "apparent_position": tuple(at), "trace": trace}
            for row, metres, at, trace in zip(rows.tolist(), distances.tolist(), places.tolist(), traces, strict=True)
        }
        return Arrivals(rows, np.zeros_like(rows), places, heading, spread, direct[rows]), routes

    @cached_property
    def _doorless_exits(self) -> Ragged[Array]:
        exits = self._layout.exits
        return exits.where(self._propagation.gate_losses[exits.values >> 1] == 0)

    def _traces(self, steps: Array, listeners: Array) -> list[Callable[[], tuple[Point, ...]]]:
        """For each listener, a function that gives its path. The first to be called works out all of them."""
        all_paths = cache(lambda: paths(self._beam.routes, self._doorless_exits, steps, listeners))
        return [partial(lambda row: all_paths()[row], row) for row in range(len(steps))]


def _level(direct: Array, own: Array, passed: Array) -> Array:
    """What the spaces pass on includes the beam, scattered at each opening, so the two are not added."""
    return decibels(own + np.maximum(direct, passed))
