"""The direct sound of a point source: along the shortest way, weakened by distance, corners, narrows and doors."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, run_heads
from .bands import AIR, DOOR_TILT, power_of
from .layout import Layout
from .rectangles import Rectangles
from .routes import Routes, Strings

NEAREST = 0.3
"""A sound gets no louder within this many metres."""
_SHADOW = np.array([4.0, 10.0, 25.0])
"""A detour passes ``1 / (1 + _SHADOW * metres)``: the form of Maekawa's barrier curve."""
_PENUMBRA = 0.25
"""Detours shorter than about this count for less, so that a shadow sets in gradually."""
_HALF_AREA = np.array([0.2, 0.02, 0.002])
"""An aperture of this many square metres, small for the band's wavelength, passes half."""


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
        found, first = np.zeros((count, 3)), run_heads(self.point).nonzero()[0]
        found[self.point[first]] = np.maximum.reduceat(self.power, first)
        return found


class Beam:
    """Routes from one place, which keep away from the gates that have tolls."""

    def __init__(self, layout: Layout, position: Array, cell: int, tolls: Array) -> None:
        self.layout, self.position = layout, position
        regions = np.zeros(len(layout.exits), np.intp)
        self.routes = Routes(layout, Rectangles.at(position[:, None]), np.array([0]), np.array([cell]), tolls, regions)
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
        spreading = np.exp(-AIR * np.maximum(distance - 1, 0)) / np.maximum(distance, NEAREST) ** 2
        shadow = 1 + _SHADOW * detour**2 / (detour + _PENUMBRA)
        return Rays(point, step, strings, gains[step] * spreading / shadow)
