"""Small levels to listen in, and shorthand for listening."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from hammerite_addon.core.geometry import polygons as poly
from hammerite_addon.core.level.brush import Zone
from hammerite_addon.core.level.doors import hang_doors
from hammerite_addon.core.level.entities import Door, Entities, Weather
from hammerite_addon.core.sound.acoustics import Acoustics
from hammerite_addon.core.sound.bands import level_db
from support.levels import box, graph_of, moved, random_motion, shift, turn

RAIN = Weather("Rain")
STREET = box("Street", (-6, -14, -4), (0, 14, 8), sky=True)
"""Its east wall is x = 0."""


def hole(name, y, z=(1, 2), x=(0, 0.3), **settings):
    """A passage through a wall that runs along Y, by default the street's."""
    return box(name, (x[0], y[0], z[0]), (x[1], y[1], z[1]), passage=True, **settings)


def semi(exposure):
    return {"zone": Zone.SEMI_EXTERIOR, "exposure": exposure}


HALL = box("Hall", (0.3, -3, 0), (8.3, 3, 3))
WINDOW = hole("Window", (-0.5, 0.5))
DOORWAY = hole("Doorway", (-0.5, 0.5), (0, 2))

LAYOUTS = {
    "one window": [STREET, WINDOW, HALL],
    "two sides": [
        STREET,
        WINDOW,
        HALL,
        hole("Back window", (0.5, 2.5), x=(8.3, 8.6)),
        box("Yard", (8.6, -5, 0), (14, 5, 6), sky=True),
    ],
    "corridor with bends": [
        STREET,
        box("First leg", (0, -1, 0), (8, 1, 2.5)),
        box("Second leg", (6, -1, 0), (8, 8, 2.5)),
        box("Third leg", (6, 6, 0), (15, 8, 2.5)),
    ],
    "chain of rooms": [
        STREET,
        DOORWAY,
        box("Front", (0.3, -3, 0), (5, 3, 3)),
        hole("Second doorway", (1.5, 2.5), (0, 2), (5, 5.3)),
        box("Middle", (5.3, -3, 0), (10, 3, 3)),
        hole("Third doorway", (-2.5, -1.5), (0, 2), (10, 10.3)),
        box("Back", (10.3, -3, 0), (15, 3, 3)),
    ],
    "cellar": [
        STREET,
        DOORWAY,
        HALL,
        box("Hatch", (6, 1, -0.4), (7.5, 2, 0), passage=True),
        box("Cellar", (2, -3, -3), (8.3, 3, -0.4)),
    ],
    "awning": [
        STREET,
        box("Awning", (0, -4, 0), (3, 4, 3), **semi(0.5)),
        hole("Doorway", (-1, 1), (0, 2.2), (3, 3.3)),
        box("Shop", (3.3, -4, 0), (10, 4, 3)),
    ],
    "deep porch": [STREET, box("Porch", (0, -4, 0), (6, 4, 3))],
    "pillared hall": [
        STREET,
        hole("Gate", (-1.5, 1.5), (0, 3)),
        box("Hall", (0.3, -8, 0), (20, 8, 6)),
        *[box(f"Pillar {x} {y}", (x, y, 0), (x + 1, y + 1, 6), solid=True) for x in (4, 9, 14) for y in (-4, 0, 3)],
    ],
    "hairpin": [
        STREET,
        hole("Doorway", (-2, -1), (0, 2)),
        HALL,
        box("Partition", (0.3, -0.1, 0), (6, 0.1, 3), solid=True),
    ],
    "poking doorway": [
        STREET,
        hole("Doorway", (-0.5, 0.5), (0, 2), (-0.2, 0.5)),
        HALL,
        hole("Inner doorway", (1, 2), (0, 2), (8, 9)),
        box("Back", (8.6, -3, 0), (14, 3, 3)),
    ],
    "corridor in slices": [STREET, *[box(f"Slice {x}", (x, -1, 0), (x + 1, 1, 2.5)) for x in range(14)]],
    "walls of solids": [
        STREET,
        DOORWAY,
        box("House", (0.3, -3, 0), (13, 3, 3)),
        box("Wall left", (6, -3, 0), (6.3, 1, 3), solid=True),
        box("Wall right", (6, 2, 0), (6.3, 3, 3), solid=True),
        box("Lintel", (6, 1, 2), (6.3, 2, 3), solid=True),
    ],
    "tall atrium": [STREET, hole("Clerestory", (-3, 3), (6, 7.5)), box("Atrium", (0.3, -5, -3), (10, 5, 8))],
    "low car park": [
        STREET,
        hole("Ramp", (-9, -4), (0, 2.2)),
        box("Deck", (0.3, -10, 0), (26, 10, 2.4)),
        box("Stair core", (10, -3, 0), (14, 3, 2.4), solid=True),
    ],
    "offices off a corridor": [
        STREET,
        DOORWAY,
        box("Corridor", (0.3, -0.9, 0), (16, 0.9, 2.6)),
        *[box(f"Office door {x}", (x + 1, 0.9, 0), (x + 1.9, 1.1, 2), passage=True) for x in (1, 6, 11)],
        *[box(f"Office {x}", (x, 1.1, 0), (x + 4.6, 5, 2.6)) for x in (1, 6, 11)],
    ],
    "two storeys": [
        STREET,
        WINDOW,
        HALL,
        box("Stairwell", (5.5, -3, 3), (8.3, -1.8, 3.3), passage=True),
        box("Loft", (0.3, -3, 3.3), (8.3, 3, 5.8)),
        hole("Loft window", (1.6, 2.2), (4.2, 4.8)),
    ],
    "ring of corridors": [
        STREET,
        hole("Doorway", (-5.6, -4.4), (0, 2.1)),
        box("South", (0.3, -6, 0), (12, -4, 3)),
        box("East", (10, -4, 0), (12, 4, 3)),
        box("North", (0.3, 4, 0), (12, 6, 3)),
        box("West", (0.3, -4, 0), (2.3, 4, 3)),
    ],
    "slot between solids": [
        STREET,
        hole("Gate", (-2, 2), (0, 2.5)),
        box("Store", (0.3, -4, 0), (18, 4, 3)),
        box("Left block", (5, -4, 0), (13, -0.6, 3), solid=True),
        box("Right block", (5, 0.6, 0), (13, 4, 3), solid=True),
    ],
}


def acoustics_of(*brushes, names=None, **entities):
    """``names`` maps a name to a point; the nearest aperture gets it."""
    graph = graph_of(*brushes)
    labels = graph.portals.name.copy()
    for name, point in (names or {}).items():
        labels[portal_row(graph, point)] = name
    entities = Entities(weather=(RAIN,), **{kind: tuple(items) for kind, items in entities.items()})
    return Acoustics(replace(graph, portals=graph.portals.having(name=labels), entities=entities))


def portal_row(graph, point):
    return np.where(graph.portals.aperture, np.linalg.norm(graph.portals.center - point, axis=1), np.inf).argmin()


def levels(acoustics, points):
    return level_db(acoustics.weather_bands(np.array(points, float).reshape(-1, 3)))


def walk(*corners, step=0.02):
    """Points along a polyline, no further apart than the step."""
    corners = np.array(corners, float)
    legs = [
        np.linspace(start, end, int(np.ceil(np.linalg.norm(end - start) / step - 1e-9)), endpoint=False)
        for start, end in pairwise(corners)
    ]
    return np.concatenate([*legs, corners[-1:]])


def points_in_cells(graph, cells, rng):
    """A random point in each listed cell."""
    rings = graph.cells.values.polygon
    first = rings.starts[graph.cells.starts][cells]
    counts = np.add.reduceat(rings.counts, graph.cells.starts)[cells]
    corners = rings.values[first[:, None] + rng.integers(0, counts[:, None], (len(cells), 6))]
    middles = (np.add.reduceat(rings.values, rings.starts[graph.cells.starts])[cells]) / counts[:, None]
    return 0.98 * np.einsum("ij,ijk->ik", rng.dirichlet(np.full(6, 0.5), len(cells)), corners) + 0.02 * middles


def random_walks(graph, rng, count):
    """Walks from a point of one cell to a point of the next, by the patch or the volume that the two share.

    Return the points, 2 cm apart at most, and for each but the last whether the next is on the same walk.
    """
    rooms, portals, starts = graph.rooms, graph.portals, graph.rooms.cells.starts
    inner, outer, shared = rooms.links, portals.links, portals.overlaps
    cells = np.concatenate(
        [inner.values.cells + starts[inner.owners, None]]
        + [part.values.cells + starts[graph.portal_rooms[part.owners]] for part in (outer, shared)]
    )
    places = [part.values.polygon.row(row) for part in (inner, outer) for row in range(len(part.values))]
    places += list(shared.values.center[:, None])
    walks = []
    for link in rng.integers(len(cells), size=count):
        first, last = points_in_cells(graph, cells[link], rng)
        middle = rng.dirichlet(np.full(len(places[link]), 0.4)) @ places[link]
        ends = [middle + (end - middle) * min(1, 3 / np.linalg.norm(end - middle)) for end in (first, last)]
        walks.append(walk(ends[0], middle, ends[1]))
    owners = np.arange(count).repeat([len(points) for points in walks])
    return np.concatenate(walks), owners[1:] == owners[:-1]


def allowed_steps(graph, points):
    """For each step between the points, whether it keeps out of solid and excluded rooms, and 2 cm from any door."""
    rows = graph.room_rows(graph.rooms_at(points))
    free = (rows >= 0) & ~graph.room_brushes.excluded[rows]
    leaves = hang_doors(graph).pieces.values
    for leaf, normal in enumerate(poly.unit(poly.area_vectors(leaves)) if len(leaves) else ()):
        corners = leaves.row(leaf)
        beside = ((points > corners.min(axis=0) - 0.02) & (points < corners.max(axis=0) + 0.02)).all(axis=1)
        free &= ~beside | (np.abs((points - corners[0]) @ normal) > 0.02)
    return free[1:] & free[:-1]


def random_level(rng, rooms=14, solids=8):
    """Boxes on a coarse grid, so that they abut, overlap and nest, in all zones; with pillars and small windows."""
    brushes = []
    for number in range(rooms):
        low = np.append(rng.integers(0, 8, 2) * 2.0, rng.integers(0, 3))
        high = low + np.append(rng.integers(1, 5, 2) * 2.0, rng.integers(2, 5))
        high[:2] -= 0.2 * (rng.random(2) < 0.4)  # Leaves a thin wall.
        settings = [{"sky": True}, semi(rng.choice([0, 0.1, 0.5, 0.9, 1])), {}, {}, {}][number % 5]
        brushes.append(box(f"Room {number}", low, high, **settings))
        for axis in rng.integers(0, 2, 2):
            start = rng.uniform(low, high - 0.5)
            end = start + rng.choice([0.03, 0.1, 0.4, 1.2], 3)
            start[axis], end[axis] = high[axis], high[axis] + 0.2
            brushes.append(box(f"Window {len(brushes)}", start, end, passage=True))
    for number in range(solids):
        size = np.append(rng.choice([0.1, 0.6, 4.0], 2), 9)
        place = shift(*rng.uniform(0, 20, 2), -1) @ turn(rng.choice([0, rng.uniform(0, 90)]))
        brushes.append(moved(box(f"Solid {number}", (0, 0, 0), size, solid=True), place))
    return brushes


def random_graph(rng, turned=False, excluded=0.0):
    """A turned level is also up to a kilometre from the origin. ``excluded`` is a share of the brushes."""
    motion = random_motion(rng, 1000) if turned else np.eye(4)
    brushes = [moved(brush, motion) for brush in random_level(rng)]
    if excluded:
        brushes = [replace(brush, excluded=rng.random() < excluded) for brush in brushes]
    return graph_of(*brushes)


def with_doors(graph, rng, count, openness=(0, 0.3, 1)):
    """The same level with rain, and with doors in random apertures."""
    rows = rng.permutation(np.flatnonzero(graph.portals.aperture))[:count]
    names = graph.portals.name.copy()
    names[rows] = [f"Door {row}" for row in rows]
    doors = tuple(Door(name, name, openness=float(rng.choice(openness))) for name in names[rows])
    return replace(graph, portals=graph.portals.having(name=names), entities=Entities(doors, (RAIN,)))
