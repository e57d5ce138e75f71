"""The direct sound of a point source: along the shortest way, weakened by distance, corners, narrows and doors."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, run_heads
from ..diagnostics import Point
from .bands import AIR, DOOR_TILT, power_of
from .layout import Layout
from .rectangles import Rectangles, length
from .routes import Routes, Strings

NEAREST = 0.3
"""A sound gets no louder within this many metres."""
_SHADOW = np.array([4.0, 10.0, 25.0])
"""A detour passes ``1 / (1 + _SHADOW * metres)``: the form of Maekawa's barrier curve."""
_PENUMBRA = 0.25
"""Detours shorter than about this count for less, so that a shadow sets in gradually."""
_HALF_AREA = np.array([0.2, 0.02, 0.002])
"""An aperture of this many square metres, small for the band's wavelength, passes half."""
_TIGHTENINGS = 12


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

    def gates_to(self, step: int) -> Array:
        """The gates that a step's route has passed, from the source on."""
        steps, gates = self.routes.steps, []
        while steps.parent[step] >= 0:
            gates.append(steps.entry[step])
            step = steps.parent[step]
        return np.array(gates[::-1], np.intp)

    def path(self, step: int, listener: Array) -> tuple[Point, ...]:
        """A point on each portal and at each corner, between the source and the listener."""
        gates, steps = self.gates_to(step), self.routes.steps
        shapes = self.layout.gate_shapes[gates]
        points = np.column_stack([self.position, shapes.center, listener])
        # Walk back along the formulas, which know the corners, and then pull out the slack that they leave.
        for index in range(len(gates), 0, -1):
            step, after = steps.parent[step], points[:, index + 1 : index + 2]
            string = self.routes.strings(steps, np.array([step]), after)
            bent = length(string.crossing - after) > 1e-3
            points[:, index] = shapes[np.array([index - 1])].crossing(
                np.where(bent, string.crossing, string.start), after
            )[:, 0]
        for _ in range(_TIGHTENINGS):
            for rows in (np.arange(0, len(gates), 2), np.arange(1, len(gates), 2)):
                old, before, after = points[:, rows + 1], points[:, rows], points[:, rows + 2]
                new = shapes[rows].crossing(before, after)
                shorter = length(new - before) + length(after - new) < length(old - before) + length(after - old)
                points[:, rows + 1] = np.where(shorter, new, old)
        points[:, 1:-1] = self.layout.onto_gates(gates, points[:, 1:-1].T).T
        return tuple(map(tuple, _corners(points.T, self.layout.gates.portal[gates] >= 0).tolist()))


def _corners(points: Array, on_portals: Array) -> Array:
    """Leave out the points where the path only crosses a seam between cells in a straight line."""
    kept = [0]
    for index in range(1, len(points) - 1):
        before, here, after = points[[kept[-1], index, index + 1]]
        line = after - before
        foot = before + line * np.clip((here - before) @ line / max(line @ line, 1e-18), 0, 1)
        if on_portals[index - 1] or np.linalg.norm(here - foot) > 1e-4:
            kept.append(index)
    return points[[*kept, -1]]
