"""The direct sound of a point source: along the shortest way, weakened by distance, corners, narrows and doors."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, run_heads
from ..arrays.table import take
from ..geometry.rectangles import Rectangles
from .bands import AIR, DOOR_TILT, power_of
from .layout import Layout
from .routes import Routes, Strings

# A 2 cm step may change a level by 1 dB, which is 50 dB a metre. These three share that out: the inverse square takes
# up to 8.7 / NEAREST; a detour grows by at most two metres for each that is walked; and the spill has the rest.
NEAREST = 0.6
"""A sound gets no louder within this many metres."""
_STEEPEST_SHADOW = 8.8
"""dB for each metre of detour."""
BEAM_SLOPE = 16.0
"""The slope of a point sound's spill."""

_SHADOW = np.array([4.0, 10.0, 25.0])
"""A detour passes ``1 / (1 + _SHADOW * metres)``: the form of Maekawa's barrier curve."""
_PENUMBRA = 0.25
"""Detours shorter than about this count for less, so that a shadow sets in gradually."""
_HALF_AREA = np.array([0.2, 0.02, 0.002])
"""An aperture of this many square metres, small for the band's wavelength, passes half."""
_DOOR_BITS = 63


@dataclass(frozen=True, eq=False)
class Rays:
    """Every route that is worth trying to some points, in the order of the points."""

    point: Array
    step: Array
    strings: Strings
    power: Array
    """(rays, 3)."""

    def strongest(self, count: int) -> Array:
        """(points, 3)."""
        return _strongest(self.point, self.power, count)


class Beam:
    """Routes from one place. They depend on where the doors are, but not on how far open, so that shutting one can
    only weaken them.
    """

    def __init__(self, layout: Layout, position: Array, cell: int, door_portals: Array) -> None:
        self.position, self.cell = position, cell
        bits = np.zeros(len(layout.graph.portals) + 1, np.int64)
        bits[door_portals] = 1 << np.arange(len(door_portals), dtype=np.int64) % _DOOR_BITS
        source, tolls = Rectangles.at(position[:, None]), np.zeros(len(layout.gates))
        regions, doors = np.zeros(len(layout.exits), np.intp), bits[layout.gates.portal]
        self.routes = Routes(layout, source, np.array([0]), np.array([cell]), tolls, regions, doors)
        portals = layout.graph.portals
        areas = np.append(np.where(portals.aperture, portals.area, np.inf), np.inf)[layout.gates.portal]
        self.narrows = 1 / (1 + _HALF_AREA / self.routes.along(np.minimum, areas, np.inf)[:, None])
        """(steps, 3): what the narrowest aperture on the way passes."""

    def gains(self, gate_losses: Array) -> Array:
        """(steps, 3): what the openings and doors on the way pass."""
        return self.narrows * power_of(-self.routes.along(np.add, gate_losses, 0.0)[:, None] * DOOR_TILT)

    def rays(self, gains: Array, cells: Array, points: Array) -> Rays:
        point, index = self.routes.by_cell.expand(cells)
        step = self.routes.by_cell.values[index]
        strings = self.routes.strings(self.routes.steps, step, points.take(point, axis=1))
        distance, detour = strings.length[:, None], np.maximum(strings.length - strings.straight, 0)[:, None]
        shadow = np.maximum(1 / (1 + _SHADOW * detour**2 / (detour + _PENUMBRA)), power_of(-_STEEPEST_SHADOW * detour))
        return Rays(point, step, strings, take(gains, step) * _spreading(distance) * shadow)

    def ceilings(self, gains: Array) -> Array:
        """(cells, 3) powers that no point within the cell exceeds."""
        by_cell = self.routes.by_cell
        power = take(gains, by_cell.values) * _spreading(self.routes.least_lengths()[0][:, None])
        return _strongest(by_cell.owners, power, len(by_cell))


def _spreading(distance: Array) -> Array:
    return np.exp(-AIR * np.maximum(distance - 1, 0)) / np.maximum(distance, NEAREST) ** 2


def _strongest(owners: Array, power: Array, count: int) -> Array:
    found, first = np.zeros((count, 3)), run_heads(owners).nonzero()[0]
    found[owners[first]] = np.maximum.reduceat(power, first)
    return found
