"""Ways of building one doorway between two rooms. Each leads along X, through (0.1, 0.3, 1), over a floor at zero."""

import numpy as np

from hammerite_addon.core.level.brush import Brush
from hammerite_addon.core.modelling.openings import frame_at, placed_opening

from .levels import box, graph_of, mesh_of, moved, prism, turn

WEST, EAST = box("West", (-8, -4, 0), (0, 4, 3), sky=True), box("East", (0.3, -4, 0), (6, 4, 3))


def doorway(width=1, poke=0, passage=True, order=0):
    return box("Doorway", (-poke, -width / 2, 0), (0.3 + poke, width / 2, 2.1), passage=passage, order=order)


def _cut(*brushes, width=1):
    """As Cut Opening makes it, from the west."""
    graph = graph_of(*brushes)
    frame = frame_at(graph, np.array([0, 0, 1.0]), np.array([1.0, 0, 0]))
    cut = placed_opening(graph, frame, np.array([width, 2.1]), np.zeros(2), on_floor=True)
    return [*brushes, Brush("Doorway", mesh_of(cut.vertices, cut.faces), passage=True, order=1)], (width, 2.1)


def _circle(radius, x, segments=32):
    angles = np.linspace(0, 2 * np.pi, segments, endpoint=False)
    return np.column_stack([x + radius * np.cos(angles), radius * np.sin(angles)])


def _bevelled():
    """Its section across X and Z has rounded corners, so the wall leans away at the foot."""
    corner = 0.3 - 0.3 * np.column_stack([np.cos(np.linspace(0, np.pi / 2, 4)), np.sin(np.linspace(0, np.pi / 2, 4))])
    outline = [*(corner + np.array([0.3, 0])), (6, 0), (6, 3), (0.3, 3)]
    return moved(prism("East", outline, -4, 4), turn(90, (1, 0, 0)))


def _thin_round_wall():
    """No plane parts the two sides of the doorway. The yard wraps round the tower."""
    inner, outer = _circle(4, 4.1), _circle(4.1, 4.1)
    yard = prism("West", [(-8, -4), *outer[20:11:-1], (-8, 4)], 0, 3)
    ring = [*outer[14:19], *inner[18:13:-1]]
    width = np.ptp(inner[14:19, 1])
    # The jambs are radial, so what passes straight through is as wide as the inner mouth.
    return [yard, prism("Doorway", ring, 0, 2.1, passage=True), prism("East", inner, 0, 3)], (width, 2.1)


def _hugging():
    """The porch is no passage, and meets the tower in four apertures."""
    tower = _circle(4, 4)
    porch = prism("West", [(-8, -1.6), *tower[18:13:-1], (-8, 1.6)], 0, 2.1)
    return [porch, prism("East", tower, 0, 3)], (np.ptp(tower[14:19, 1]), 2.1)


def _solid_wall():
    """One room lies at both ends of the passage."""
    yard, wall = box("Yard", (-8, -6, 0), (6, 6, 5)), box("Wall", (0, -4, 0), (0.3, 4, 3), solid=True)
    return [yard, wall, doorway(poke=0.1, order=1)], (1, 2.1)


CASES = {
    "plain": lambda: ([WEST, doorway(), EAST], (1, 2.1)),
    "round": lambda: _cut(WEST, prism("East", _circle(4, 4.3), 0, 3)),
    "bevelled": lambda: _cut(WEST, _bevelled()),
    "thin round wall": _thin_round_wall,
    "hugging": _hugging,
    "poking": lambda: ([WEST, doorway(poke=0.1), EAST], (1, 2.1)),
    "poking, unmarked": lambda: ([WEST, doorway(poke=0.1, passage=False), EAST], (1, 2.1)),
    "poking, sunken": lambda: (
        [WEST, box("Doorway", (-0.1, -0.5, -0.1), (0.4, 0.5, 2.1), passage=True), EAST],
        (1, 2.1),
    ),
    "solid wall": _solid_wall,
    "post": lambda: ([WEST, doorway(4), box("Post", (-0.1, -0.1, 0), (0.4, 0.1, 3), solid=True), EAST], (1.9, 2.1)),
}
"""Each gives its brushes, and the doorway's clear width and height."""
