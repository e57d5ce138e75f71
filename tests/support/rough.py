"""Seeded levels of rough meshes, as fine as asked for: a cave, a terrain and props."""

import numpy as np

from hammerite_addon.core.level.brush import Brush, Mesh

CHAMBERS = np.array([[0, 0, 1.5, 6], [22, 5, 2.5, 7], [14, 25, 0.5, 5.5], [-8, 20, 1.5, 4.5]])
"""The middle and the radius of each of the cave's. Tunnels join each to the next."""


def brush_of(name, vertices, quads):
    first = 4 * np.arange(len(quads))[:, None]
    triangles = (first + np.array([0, 1, 2, 0, 2, 3])).reshape(-1, 3)
    return Brush(name, Mesh(vertices, quads.ravel(), np.full(len(quads), 4), triangles, np.zeros(len(quads), np.intp)))


def _noise(points, seed):
    rng, total = np.random.default_rng(seed), 0
    for length, height in ((5, 0.3), (1.7, 0.12), (0.5, 0.04)):
        for way in rng.normal(size=(3, 3)):
            total = total + np.sin(points @ way * 3.6 / length + rng.uniform(0, 6)) * height / 1.7
    return total


def _rock(points, seed):
    """About how far each point is inside the cave's rock."""
    depths = []
    for here, there in zip(CHAMBERS, np.roll(CHAMBERS, 1, axis=0), strict=True):
        depths.append(np.linalg.norm((points - here[:3]) * (1, 1, 1.5), axis=-1) - here[3])
        way = there[:3] - here[:3]
        share = ((points - here[:3]) @ way / (way @ way)).clip(0, 1)
        depths.append(np.linalg.norm(points - here[:3] + (0, 0, 0.8) - share[..., None] * way, axis=-1) - 1.5)
    return np.min(depths, axis=0) + _noise(points, seed)


def cave(divisions=0, seed=0):
    """One sheet that faces inward: 14,500 triangles, and four times as many for each division."""
    spacing, low = 0.6, np.array([-15, -8, -6])
    inside = _rock(np.moveaxis(np.indices((78, 70, 25)), 0, -1) * spacing + low, seed) < 0
    quads = []
    for axis in range(3):
        at, (way, one, other) = np.argwhere(np.diff(inside, axis=axis)), np.roll(np.eye(3), -axis, axis=0)
        ring = at[:, None] + np.array([way - one - other, way + one - other, way + one + other, way - one + other]) / 2
        quads.append(np.where(inside[tuple(at.T)][:, None, None], ring[:, ::-1], ring))
    points = np.concatenate(quads) * spacing + low
    for division in range(divisions + 1):
        if division:
            edges, middles = (points + np.roll(points, -1, axis=1)) / 2, points.mean(axis=1, keepdims=True) + 0 * points
            points = np.stack([points, edges, middles, np.roll(edges, 1, axis=1)], axis=2).reshape(-1, 4, 3)
        vertices, corners = np.unique(points.reshape(-1, 3).round(6), axis=0, return_inverse=True)
        for _ in range(1 if division else 3):
            depths = _rock(vertices, seed)
            slopes = np.column_stack([(_rock(vertices + step, seed) - depths) * 100 for step in np.eye(3) / 100])
            vertices -= (slopes * (depths / (slopes**2).sum(axis=1).clip(0.7))[:, None]).clip(-0.3, 0.3)
        points = vertices[corners := corners.reshape(-1, 4)]
    return [brush_of("Cave", vertices, corners)]


def terrain(size, divisions, seed=0):
    """One sheet of low hills, which is level at the origin."""
    x, y = np.meshgrid(*[np.linspace(-size / 2, size / 2, divisions + 1)] * 2)
    points = np.column_stack([x.ravel(), y.ravel(), np.zeros(x.size)])
    hills = np.sin(points[:, 0] / 9) * np.cos(points[:, 1] / 7) * 1.5 + _noise(points, seed) * 0.6
    points[:, 2] = hills * (np.linalg.norm(points, axis=1) / 10 - 1.3).clip(0, 1) - 0.1
    return brush_of("Terrain", points, _quads(x.shape))


def _quads(shape):
    at = np.arange(np.prod(shape)).reshape(shape)
    return np.stack([at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]], axis=2).reshape(-1, 4)


def spots_for_props(expected):
    """On the floor of each bay of a building that is not turned."""
    corners = np.concatenate(list(expected["rooms"].values())).reshape(-1, 2, 3)
    return corners.mean(axis=1) - (0, 1, 1.6)


def as_entries(brushes):
    """For a level's JSON."""
    meshes = ((brush.name, brush.mesh.vertices.round(5), brush.mesh.corners.reshape(-1, 4)) for brush in brushes)
    return [
        {"name": name, "kind": "NONE", "vertices": at.tolist(), "faces": quads.tolist()} for name, at, quads in meshes
    ]


def props(points, count, divisions, seed=0):
    """Lumps the size of pots and chairs, standing round the points. Each has 2 * divisions**2 triangles."""
    rng, brushes = np.random.default_rng(seed), []
    turn, rise = np.meshgrid(np.linspace(0, 2 * np.pi, divisions + 1), np.linspace(-1.57, 1.57, divisions + 1))
    ball = np.stack([np.cos(turn) * np.cos(rise), np.sin(turn) * np.cos(rise), np.sin(rise)], axis=2).reshape(-1, 3)
    quads = _quads(turn.shape)
    for number in range(count):
        size, place = rng.uniform(0.1, 0.45, 3), points[number % len(points)] + np.append(rng.uniform(-0.6, 0.6, 2), 0)
        vertices = (ball * (1 + _noise(4 * ball, number))[:, None] + (0, 0, 0.9)) * size + place
        brushes.append(brush_of(f"Prop {number}", vertices, quads))
    return brushes
