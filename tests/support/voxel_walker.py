"""Where an agent can walk, by brute force in voxels, and seeded lanes of things to walk over.

It shares nothing with the product: it sees convex solids as half-spaces, and tries every step from every voxel.
"""

import itertools

import numpy as np
from scipy import ndimage, sparse
from scipy.spatial import ConvexHull

from hammerite_addon.core.level.brush import Brush
from hammerite_addon.core.navigation.agent import Agent
from hammerite_addon.core.navigation.navigator import Navigator

from .levels import box, graph_of, mesh_of, moved, shift, turn

VOXEL = 0.025
WIDTH, STRETCH, PIT, CEILING = 1.5, 2.4, -1.0, 3.6
"""A lane runs along X, with a stretch for each thing. Its floor is at 0."""
WALKER = Agent(climb=0, drop=0)
TIMID = {"radius": 0.36, "height": 1.86, "step": 0.34, "foot": 0.18}
BOLD = {"radius": 0.26, "height": 1.74, "step": 0.46, "foot": 0.3}
"""Voxels cannot settle a near thing, so the agent must do all that the one does, and no more than the other."""


def convex_solid(points):
    hull = ConvexHull(points)
    corners = hull.points[hull.simplices]
    inward = (np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)) * hull.equations[:, :3]).sum(axis=1) < 0
    faces = np.where(inward[:, None], hull.simplices[:, ::-1], hull.simplices)
    return Brush("Solid", mesh_of(hull.points, faces.tolist()), solid=True)


def across(profile):
    """An outline of (x, z), drawn out across the lane."""
    return [(x, y, z) for x, z in profile for y in (-1, WIDTH + 1)]


def slab(start, end, top, bottom=PIT - 1):
    return across(itertools.product((start, end), (bottom, top)))


def bevelled(start, end, top, bevel, segments=2):
    angles = np.linspace(0, np.pi / 2, segments + 1)
    arc = [(bevel * (1 - np.cos(angle)), top - bevel * (1 - np.sin(angle))) for angle in angles]
    return across([(start, PIT - 1), (end, PIT - 1), *[(x, z) for dx, z in arc for x in (start + dx, end - dx)]])


def ball(center, radii, count=60):
    rise = np.linspace(-1, 1, count)
    angle, ring = np.arange(count) * 2.4, np.sqrt(1 - rise**2)
    return np.column_stack([ring * np.cos(angle), ring * np.sin(angle), rise]) * radii + center


def _planks(rng):
    gap, plank = rng.choice([0.002, 0.02, 0.1, 0.16, 0.4, 0.6]), rng.uniform(0.06, 0.3)
    return [slab(x + gap, x + gap + plank, rng.uniform(0, 0.03), -0.05) for x in np.arange(0, 1.4, gap + plank)]


def _stairs(rng):
    rise, bevel, segments = rng.choice([0.12, 0.18, 0.3, 0.55]), rng.uniform(0.005, 0.05), rng.integers(1, 5)
    return [bevelled(0.3 * n, 1.6 - 0.3 * n, rise * (n + 1), bevel, segments) for n in range(2)]


def _kerb(rng):
    high, lean = rng.choice([0.12, 0.3, 0.55]), rng.choice([0.003, 0.02, 0.1, 0.25])
    return [across([(0, 0), (lean, high), (1.4 - lean, high), (1.4, 0)]), slab(0, 1.4, 0)]


def _ridges(rng):
    high, pitch = rng.choice([0.02, 0.1, 0.3]), rng.choice([0.1, 0.2, 0.35])
    return [slab(0, 1.4, 0), *[across([(x, 0), (x + pitch / 2, high), (x + pitch, 0)]) for x in np.arange(4) * pitch]]


def _groove(rng):
    deep, wide = rng.choice([0.02, 0.3, 0.9]), rng.choice([0.02, 0.12, 0.45])
    near = [(0, 0), (0.5, 0), (0.5 + wide / 2, -deep), (0.5 + wide / 2, -2), (0, -2)]
    return [across(near), across([(1 + wide - x, z) for x, z in near]), slab(1, 1.4, 0)]


def _cobbles(rng):
    size = rng.uniform(0.13, 0.2)
    places = itertools.product(np.arange(0.3, 0.9, 1.8 * size), np.arange(0.1, WIDTH, 1.8 * size))
    return [slab(0, 1.4, -0.1), *[ball((x, y, -0.1), size * rng.uniform(0.9, 1.1, 3), 30) for x, y in places]]


def _bank(rng):
    high = rng.choice([0.5, 1.2])
    return [across([(0, 0), (0.7, high), (0.9, high), (1.6, 0)]), slab(0, 1.6, 0)]


def _boulder(rng):
    size = rng.uniform(0.15, 0.6)
    return [slab(0, 1.4, 0), ball((0.7, rng.uniform(0, WIDTH), rng.uniform(0, 2)), size, 500)]


def _rubble(rng):
    places = rng.uniform((0.2, 0, -0.1), (1.2, WIDTH, 0), (12, 3))
    return [slab(0, 1.4, 0), *[place + rng.uniform(-0.25, 0.25, (7, 3)) for place in places]]


THINGS = _planks, _stairs, _kerb, _ridges, _groove, _cobbles, _bank, _boulder, _rubble


def lane(seed):
    """The corners of convex solids: a landing at each end, and one of the things over the pit between them."""
    thing = THINGS[seed % len(THINGS)](np.random.default_rng(seed))
    return [slab(-2, 0, 0), slab(1.4, STRETCH + 1, 0), *thing]


def _voxels(solids, step):
    """Which voxels are solid, and which of those a foot would slide off."""
    axes = [
        np.arange(low + VOXEL / 2, high, VOXEL) for low, high in ((-0.8, STRETCH), (0, WIDTH), (PIT - 0.05, CEILING))
    ]
    x, y = np.meshgrid(*axes[:2], indexing="ij")
    solid, slippery = np.zeros((2, *map(len, axes)), bool)
    solid[:, :, axes[2] < PIT] = True
    for points in map(np.array, solids):
        near = (np.dstack([x, y]) >= points.min(axis=0)[:2]).all(axis=2) & (x <= points[:, 0].max())
        planes = ConvexHull(points).equations
        upright = np.where(np.abs(planes[:, 2]) < 1e-9, 1e-9, planes[:, 2])
        heights = -(np.outer(x[near], planes[:, 0]) + np.outer(y[near], planes[:, 1]) + planes[:, 3]) / upright
        tops, bottom = np.where(upright > 0, heights, np.inf), np.where(upright < 0, heights, -np.inf).max(axis=1)
        within = (axes[2] >= bottom[:, None]) & (axes[2] <= tops.min(axis=1)[:, None])
        solid[near] |= within
        if np.ptp(points[points[:, 2] > PIT, 2]) > step:
            slippery[near] |= within & (upright[tops.argmin(axis=1)] < 0.7)[:, None]
    return solid, slippery


def walkable(solids, radius, height, step, foot):
    """Whether the lane can be walked from end to end."""
    solid, slippery = _voxels(solids, step)
    walled = np.pad(solid, ((1, 1), (1, 1), (0, 0)), constant_values=True)
    room = ndimage.distance_transform_edt(~walled, sampling=(VOXEL, VOXEL, 1000))[1:-1, 1:-1] - VOXEL / 2
    step, height, foot = (round(length / VOXEL) for length in (step, height, foot))
    layers = solid.shape[2] - height
    fits = np.ones((*solid.shape[:2], layers), bool)
    for above in range(step + 1, height + 1):
        fits &= room[:, :, above : above + layers] >= min(radius, (above - step - 0.75) * VOXEL)
    stands = fits & (solid & ~slippery)[:, :, :layers] & ~solid[:, :, 1 : layers + 1]
    numbers = np.where(stands, stands.cumsum().reshape(stands.shape) - 1, -1)
    numbers, fits = (
        np.pad(grid, max(foot, step) + 1, constant_values=blank) for grid, blank in ((numbers, -1), (fits, 0))
    )
    places, steps = np.argwhere(numbers >= 0), []
    for way in ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)):
        going = np.arange(len(places))
        for distance in range(1, foot + 2):
            x, y, z = (places[going] + np.multiply(way, distance)).T
            reached = numbers[x[:, None], y[:, None], z[:, None] - np.arange(step + 1)].max(axis=1)
            steps.append(np.stack([going, reached])[:, reached >= 0])
            going = going[(reached < 0) & fits[x, y, z]]
    steps = np.hstack(steps)
    parts = sparse.csgraph.connected_components(sparse.coo_matrix((np.ones(steps.shape[1]), steps), (len(places),) * 2))
    return bool(parts[1][0] == parts[1][-1])


def route_along(solids, agent=WALKER, motion=None):
    motion = np.eye(4) if motion is None else motion
    brushes = [box("Lane", (-0.8, 0, PIT), (STRETCH, WIDTH, CEILING)), *map(convex_solid, solids)]
    ends = [(motion @ (x, WIDTH / 2, 0.1, 1))[:3] for x in (-0.45, STRETCH - 0.35)]
    return Navigator(graph_of(*[moved(brush, motion) for brush in brushes])).route(*ends, agent)


def verdicts(seed):
    """Whether the timid walker, a route and the bold walker get along this seed's lane, which is turned and moved."""
    solids, rng = lane(seed), np.random.default_rng(seed)
    found = route_along(solids, motion=shift(*rng.uniform(-100, 100, 3)) @ turn(rng.choice([0, rng.uniform(0, 360)])))
    return walkable(solids, **TIMID), found is not None, walkable(solids, **BOLD)
