"""The shapes that brushes start from. Each stands on the origin, in a box of the given size. Faces point outward."""

from collections.abc import Sequence
from math import cos, pi, sin

import numpy as np

from ..arrays.indexing import Array
from ..geometry.tolerances import TOUCH
from ..problems.diagnostics import Point
from ..problems.errors import HammeriteError

Outline = list[tuple[float, float]]
"""Anticlockwise."""
Shape = tuple[list[Point], list[list[int]]]
"""Vertices and faces."""


def prism_faces(corners: int, first: int = 0) -> list[list[int]]:
    """Each corner of an outline has two vertices in a row, the first at the end that sees it anticlockwise."""
    ring = [first + 2 * corner for corner in range(corners)]
    sides = [[this, this + 1, after + 1, after] for this, after in zip(ring, [*ring[1:], first], strict=True)]
    return [ring, [vertex + 1 for vertex in reversed(ring)], *sides]


def rectangle(width: float, height: float) -> Outline:
    return [(-width / 2, 0), (width / 2, 0), (width / 2, height), (-width / 2, height)]


def arch(width: float, height: float, segments: int = 8) -> Outline:
    """The top is a half circle, flattened where that would take more than half the height."""
    rise = min(width, height) / 2
    angles = [pi * step / segments for step in range(segments + 1)]
    return [*rectangle(width, height)[:2], *[(width / 2 * cos(at), height - rise + rise * sin(at)) for at in angles]]


def box(size: Sequence[float]) -> Shape:
    return _along_y(rectangle(size[0], size[2]), size[1])


def cylinder(size: Sequence[float], sides: int) -> Shape:
    """A flat side faces along X, and with a multiple of four sides along Y too, so that boxes can abut it."""
    reach = 2 * cos(pi / sides)
    angles = [pi * (2 * side + 1) / sides for side in range(sides)]
    vertices = [(size[0] * cos(at) / reach, size[1] * sin(at) / reach, z) for at in angles for z in (size[2], 0)]
    return vertices, prism_faces(sides)


def vault(size: Sequence[float], segments: int) -> Shape:
    """The air under an arch that runs along Y."""
    return _along_y(arch(size[0], size[2], segments), size[1])


def archway(size: Sequence[float], segments: int, thickness: float) -> Shape:
    """A block with an arch through it along Y."""
    width, depth, height = size
    thickness = min(thickness, 0.45 * width, 0.9 * height)
    left, right, *curve = arch(width - 2 * thickness, height - thickness, segments)
    first, *rest = rectangle(width, height)
    return _along_y([first, left, *reversed(curve), right, *rest], depth)


def wedge(size: Sequence[float]) -> Shape:
    """A ramp that rises along Y."""
    return _along_x(rectangle(size[1], size[2])[:3], size[0])


def gable(size: Sequence[float]) -> Shape:
    """A roof whose ridge runs along Y."""
    return _along_y([*rectangle(size[0], size[2])[:2], (0, size[2])], size[1])


def prism(outline: Outline, height: float) -> Shape:
    """Any outline, wound either way, pulled up or down from Z = 0."""
    ring = np.array(outline, float).reshape(-1, 2)
    area = np.linalg.det(np.stack([ring, np.roll(ring, -1, axis=0)], axis=1) - ring[:1]).sum() / 2
    if len(ring) < 3 or crosses_itself(ring) or not area:
        raise HammeriteError("An outline needs three corners or more, and must not cross itself")
    ends = sorted((0, height), reverse=True)
    return [(x, y, z) for x, y in ring[:: 1 if area > 0 else -1].tolist() for z in ends], prism_faces(len(ring))


def crosses_itself(ring: Array) -> bool:
    """Whether two sides of a closed (n, 2) outline cross, or a corner lies on a side that is not its own."""
    sides, spokes = np.roll(ring, -1, axis=0) - ring, ring - ring[:, None]
    lengths = np.linalg.norm(sides, axis=1)[:, None] + 1e-12
    left = (sides[:, None, 0] * spokes[..., 1] - sides[:, None, 1] * spokes[..., 0]) / lengths
    along = (sides[:, None] * spokes).sum(axis=2) / lengths
    on = (np.abs(left) < TOUCH) & (along > -TOUCH) & (along < lengths + TOUCH)
    signs = np.sign(left) * (np.abs(left) >= TOUCH)
    parts = signs * np.roll(signs, -1, axis=1) < 0
    return bool((parts & parts.T).any() or (on.sum(axis=1) > 2).any())


def stairs(size: Sequence[float], steps: int) -> Shape:
    """A flight that rises along Y."""
    width, run, rise = size
    return _along_x([(run / 2, 0), *reversed(_treads(run, rise, steps))], width)


def stairwell(size: Sequence[float], steps: int, headroom: float) -> Shape:
    """The air over such a flight."""
    width, run, rise = size
    last_tread = run / 2 - run / steps
    slope = [(-run / 2, rise / steps + headroom)] if steps > 1 else []
    ceiling = [(run / 2, rise + headroom), (last_tread, rise + headroom), *slope]
    return _along_x([*_treads(run, rise, steps)[1:], *ceiling], width)


def _treads(run: float, rise: float, steps: int) -> Outline:
    """From the foot of the first riser to the back of the last tread."""
    return [(run * (corner // 2 / steps - 0.5), rise * ((corner + 1) // 2) / steps) for corner in range(2 * steps + 1)]


def _along_y(outline: Outline, depth: float) -> Shape:
    return [(x, y, z) for x, z in outline for y in (-depth / 2, depth / 2)], prism_faces(len(outline))


def _along_x(outline: Outline, width: float) -> Shape:
    return [(x, y, z) for y, z in outline for x in (width / 2, -width / 2)], prism_faces(len(outline))
