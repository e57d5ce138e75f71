"""Curved and concave brushes, and seeded random levels made of them."""

from dataclasses import replace

import numpy as np

from hammerite_addon.core.level.brush import Brush, Mesh
from support.levels import BOX_FACES, box, box_corners, mesh_of, moved, prism, random_motion, shift, turn


def _grid_faces(rings, segments, first=0, closed=False):
    def at(ring, segment):
        return first + ring % rings * segments + segment % segments

    rows = range(rings if closed else rings - 1)
    return [[at(r, s), at(r, s + 1), at(r + 1, s + 1), at(r + 1, s)] for r in rows for s in range(segments)]


def sphere(name, radius, segments, **settings):
    around, rings = np.linspace(0, 2 * np.pi, segments, endpoint=False), segments // 2 - 1
    heights = np.linspace(-np.pi / 2, np.pi / 2, rings + 2)[1:-1]
    points = [(np.cos(a) * np.cos(h), np.sin(a) * np.cos(h), np.sin(h)) for h in heights for a in around]
    top, last = len(points) + 1, len(points) - segments
    caps = [[len(points), (s + 1) % segments, s] for s in range(segments)]
    caps += [[top, last + s, last + (s + 1) % segments] for s in range(segments)]
    vertices = radius * np.array([*points, (0, 0, -1), (0, 0, 1)])
    return Brush(name, mesh_of(vertices, _grid_faces(rings, segments) + caps), **settings)


def torus(name, major, minor, segments, **settings):
    around, tube = (np.linspace(0, 2 * np.pi, count, endpoint=False) for count in (segments, segments // 2))
    reach = major + minor * np.cos(tube)
    points = [
        (r * np.cos(a), r * np.sin(a), minor * np.sin(t)) for r, t in zip(reach, tube, strict=True) for a in around
    ]
    return Brush(name, mesh_of(points, _grid_faces(len(tube), segments, closed=True)), **settings)


def terrain(rng, size):
    """A yard, and rolling ground of ``size`` by ``size`` bent squares that stands on a slab."""
    x, y = np.indices((size + 1, size + 1), float)
    waves = zip((1.5, 0.8, 0.4, 0.2), (0.11, 0.23, 0.5, 0.9), *rng.uniform(0, 6, (2, 4)), strict=True)
    z = 3 + sum(high * np.sin(often * (x * np.cos(way) + y * np.sin(way)) + lag) for high, often, way, lag in waves)
    top, at = (
        np.stack([x, y, z + rng.normal(0, 0.03, x.shape)], axis=2).reshape(-1, 3),
        np.arange(x.size).reshape(x.shape),
    )
    rim = np.concatenate([at[:-1, 0], at[-1, :-1], at[:0:-1, -1], at[0, :0:-1]])
    foot, middle = len(top) + np.arange(len(rim)), np.full(len(rim), len(top) + len(rim))
    squares = np.stack([at[:-1, :-1], at[1:, :-1], at[1:, 1:], at[:-1, 1:]], axis=2).reshape(-1, 4)
    squares = np.concatenate([squares, np.column_stack([rim, foot, np.roll(foot, -1), np.roll(rim, -1)])])
    bottom = np.column_stack([np.roll(foot, -1), foot, middle])
    halves = (4 * np.arange(len(squares))[:, None] + [0, 1, 2, 0, 2, 3]).reshape(-1, 3)
    mesh = Mesh(
        np.float32([*top, *(top[rim] * (1, 1, 0) - (0, 0, 2)), (size / 2, size / 2, -2)]),
        np.concatenate([squares.ravel(), bottom.ravel()]),
        np.repeat([4, 3], [len(squares), len(bottom)]),
        np.concatenate([halves, squares.size + np.arange(bottom.size).reshape(-1, 3)]),
        np.zeros(len(squares) + len(bottom), int),
    )
    return [box("Yard", (0.5, 0.5, -1), (size - 0.5, size - 0.5, 20), sky=True), Brush("Terrain", mesh, solid=True)]


def cave(rng, size):
    """A lumpy hollow of about ``size`` by ``size`` bent squares, with a tunnel that pokes into it."""
    ball = sphere("Cave", 1, 2 * round(size / 2**0.5))
    ways, lags = rng.normal(size=(3, 6)) * np.geomspace(1.5, 9, 6), rng.uniform(0, 6, 6)
    reach = 1 + np.sin(ball.mesh.vertices @ ways + lags) @ np.geomspace(0.15, 0.02, 6)
    vertices = np.float32(ball.mesh.vertices * reach[:, None] * (0.4, 0.3, 0.15) * size)
    return [box("Tunnel", (0, -1, -1), (size, 1, 1.5)), replace(ball, mesh=replace(ball.mesh, vertices=vertices))]


def joined_boxes(name, boxes, **settings):
    """One brush with an island for each ``(low, high)``."""
    vertices = [corner for low, high in boxes for corner in box_corners(low, high)]
    faces = [[8 * index + corner for corner in face] for index in range(len(boxes)) for face in BOX_FACES]
    return Brush(name, mesh_of(vertices, faces), **settings)


def star(name, rng, size, **settings):
    count = rng.integers(5, 12)
    angles = (np.arange(count) + rng.uniform(0, 0.6, count)) * 2 * np.pi / count
    outline = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(0.3, 1, (count, 1)) * size
    return prism(name, outline, -size * rng.uniform(0.3, 1), size * rng.uniform(0.3, 1), **settings)


def _settings(rng):
    return {"solid": bool(rng.random() < 0.45), "order": int(rng.random() < 0.2)}


def _grid_boxes(rng, count, reach=6):
    lows = rng.integers(0, reach, (count, 3))
    return np.stack([lows, lows + rng.integers(1, 5, (count, 3))], axis=1).astype(float)


def _boxes(rng, corners):
    return [
        box(f"b{index}", *pair, sky=bool(rng.random() < 0.2), **_settings(rng)) for index, pair in enumerate(corners)
    ]


def on_a_grid(rng):
    """Boxes that abut, overlap and share planes exactly."""
    return _boxes(rng, _grid_boxes(rng, 12))


def tumbled(rng):
    """Boxes and concave prisms at any angle, some mirrored."""
    brushes = []
    for index in range(8):
        half, settings = rng.uniform(0.5, 3, 3), _settings(rng)
        shape = star(f"b{index}", rng, 3, **settings) if index % 2 else box(f"b{index}", -half, half, **settings)
        brushes.append(moved(shape, random_motion(rng, 3) @ np.diag([rng.choice([-1, 1]), 1, 1, 1])))
    return brushes


def nearly_coplanar(rng):
    """Each face is off its grid plane by up to 2 mm."""
    corners = _grid_boxes(rng, 10, reach=4)
    return _boxes(rng, corners + rng.uniform(-1e-3, 1e-3, corners.shape) * (rng.random(corners.shape) < 0.6))


def barely_turned(rng):
    angles = 10 ** rng.uniform(-5, 0, 10)
    boxes = _boxes(rng, _grid_boxes(rng, 10, reach=4))
    return [moved(brush, turn(angle, rng.normal(size=3))) for brush, angle in zip(boxes, angles, strict=True)]


def slivers(rng):
    """Sheets of 2 to 20 mm and needle-thin wedges through a few rooms."""
    brushes = _boxes(rng, _grid_boxes(rng, 4, reach=3))
    for index in range(5):
        thickness, settings = rng.uniform(0.002, 0.02), _settings(rng)
        wedge = prism(f"s{index}", [(-4, 0), (4, 0), (4, thickness)], -3, 3, **settings)
        shape = wedge if index % 2 else box(f"s{index}", (-4, 0, -3), (4, thickness, 3), **settings)
        motion = random_motion(rng, 1) if rng.random() < 0.5 else turn(90 * rng.integers(4))
        brushes.append(moved(shape, shift(*rng.integers(1, 4, 3)) @ motion))
    return brushes


def stacked(rng):
    """Exact duplicates, some as the other kind."""
    brushes = (tumbled(rng) if rng.random() < 0.5 else on_a_grid(rng))[:6]
    return brushes + [replace(brush, name=f"{brush.name} copy", **_settings(rng)) for brush in brushes[:4]]


def curved(rng, segments=12):
    makers = (lambda name, **s: sphere(name, 2, segments, **s), lambda name, **s: torus(name, 2, 0.7, segments, **s))
    round_ones = [moved(makers[index % 2](f"r{index}", **_settings(rng)), random_motion(rng, 2)) for index in range(3)]
    return [box("hall", (-3, -3, -3), (3, 3, 1)), *round_ones]


def finely_curved(rng):
    """Thousands of faces to a brush."""
    return curved(rng, segments=64)


def islands(rng):
    return [joined_boxes(f"j{index}", _grid_boxes(rng, 3), **_settings(rng)) for index in range(5)]


def vast(rng):
    """A 2 km yard with small rooms at its far corner, across a gap of up to 5 cm, as Blender would round them."""
    gap = rng.choice([0, 0.02, 0.05])
    small = _grid_boxes(rng, 6, reach=3) * 0.7 + (1000 + gap, 995, 0)
    walls = [box("wall", (999, 990, -1), (999.05, 1001, 3), solid=True)]
    brushes = [box("yard", (-1000, -1000, 0), (1000, 1000, 30), sky=True), *walls, *_boxes(rng, small)]
    motion = turn(rng.uniform(0, 360)) if rng.random() < 0.5 else np.eye(4)
    return [_baked(moved(brush, motion)) for brush in brushes]


def far_out(rng):
    """A grid level, turned, up to 2 km out, with its transforms applied and rounded."""
    motion = random_motion(rng, 1150)
    return [_baked(moved(brush, motion)) for brush in on_a_grid(rng)]


def _baked(brush):
    vertices = np.float32(brush.mesh.vertices @ brush.matrix[:3, :3].T + brush.matrix[:3, 3])
    return replace(brush, mesh=replace(brush.mesh, vertices=vertices), matrix=np.eye(4))


CLEAN = (on_a_grid, tumbled, stacked, curved, islands)
"""Levels in which nothing is near the tolerance, so that there is one right answer."""
NASTY = (nearly_coplanar, barely_turned, slivers, vast, far_out)
