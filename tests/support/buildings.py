"""Seeded buildings made of walls, with the rooms and openings that they should be found to have.

A building is laid out on a grid of uneven bays, some of which are joined into larger or L-shaped rooms. It is built of
``solids`` in a sky brush, of ``meshes`` that overlap and lack unseen faces, or of a ``kit`` of sheets with cracks.
"""

from dataclasses import dataclass, field
from itertools import product

import numpy as np

KINDS = ("solids", "meshes", "kit")
_FACES = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]]
_STOREY, _FLOOR, _GROUNDS = 3.2, 0.24, 8
_DOORS, _WINDOW = ((0.9, 0, 2.1), (1.5, 0, 2.1)), (1.2, 0.9, 2.1)
"""The width, the sill and the lintel."""
_STEPS, _TREAD, _FLIGHT = 16, 0.25, 1.0
_OUTDOORS = -1


@dataclass
class Building:
    boxes: list = field(default_factory=list)
    """The low and high corner of each piece, and for a wall or a floor, the axis that it is thin along."""
    rooms: dict = field(default_factory=dict)
    """Points in each."""
    outdoors: list = field(default_factory=list)
    openings: list = field(default_factory=list)
    """The centre of each, and its area. That of a hatch is None, as stairs fill some of it."""


def building(seed, bays=(3, 3), storeys=2):
    rng, made = np.random.default_rng(seed), Building()
    xs, ys = (np.cumsum([0, first, *rng.uniform(3.2, 6, count - 1)]) for first, count in zip((6, 5), bays, strict=True))
    for storey in range(storeys):
        room = _joined_bays(rng, bays) + storey * bays[0] * bays[1]
        _add_walls(made, rng, room, (xs, ys), storey)
        _add_ceiling(made, xs[-1], ys[-1], storey, stairs=storey + 1 < storeys)
        for i, j in product(*map(range, bays)):
            low, high = np.array([[xs[i], ys[j], storey * _STOREY], [xs[i + 1], ys[j + 1], storey * _STOREY]])
            points = [low + np.array([x, high[1] - low[1] - 0.7, 1.6]) for x in (0.7, high[0] - low[0] - 0.7)]
            made.rooms.setdefault(int(room[i, j]), []).extend(points)
            if i or j:
                _add_furniture(made, rng, (low + high) / 2 + np.append(rng.uniform(-0.3, 0.3, 2), 0))
    made.outdoors = [np.array([x, y, 1.6]) for x in (-4, xs[-1] + 4) for y in (-4, ys[-1] + 4)]
    return made


def _joined_bays(rng, bays):
    """Each bay's room. The first holds the stairs, and stays alone."""
    room = np.arange(bays[0] * bays[1]).reshape(bays)
    for i, j in product(range(1, bays[0]), range(1, bays[1])):
        others = [(i - 1, j), (i, j - 1)][: rng.choice(3, p=(0.6, 0.2, 0.2))]
        if all((room == room[each]).sum() == 1 for each in others):
            for each in others:
                room[each] = room[i, j]
    return room


def _add_walls(made, rng, room, lines, storey):
    padded, joined, bottom = np.pad(room, 1, constant_values=_OUTDOORS), set(), storey * _STOREY
    for axis, along in ((0, 1), (1, 0)):
        sides = padded if axis == 0 else padded.T
        for line, bay in product(range(len(lines[axis])), range(len(lines[along]) - 1)):
            pair, (start, end) = frozenset(sides[line : line + 2, bay + 1].tolist()), lines[along][bay : bay + 2]
            if len(pair) == 1:
                continue
            if _OUTDOORS in pair:
                half, hole = 0.18, _WINDOW if (line or bay) and rng.random() < 0.6 else None
                hole = _DOORS[1] if (storey, axis, line, bay) == (0, 0, 0, 1) else hole
            else:
                half, hole = rng.choice([0.06, 0.1]), None if pair in joined else _DOORS[rng.integers(2)]
                joined.add(pair)
            spans = [(start, end, 0, _STOREY)]
            if hole:
                width, sill, lintel = hole
                left = rng.uniform(start + 0.6, end - 0.6 - width)
                spans = [(start, left, 0, _STOREY), (left + width, end, 0, _STOREY)]
                spans += [(left, left + width, *each) for each in ((0, sill), (lintel, _STOREY)) if each[1] > 0]
                center = np.array([lines[axis][line], left + width / 2, bottom + (sill + lintel) / 2])
                made.openings.append((center[[axis, along, 2]], width * (lintel - sill)))
            for first, last, foot, top in spans:
                corners = [[lines[axis][line] - half, first, foot], [lines[axis][line] + half, last, top]]
                made.boxes.append((*(np.array(corners)[:, [axis, along, 2]] + (0, 0, bottom)), axis))


def _add_ceiling(made, width, depth, storey, stairs):
    """Flights lie side by side, so that none covers the hatch of the one below."""
    top, spans = (storey + 1) * _STOREY, [(0, 0, width, depth)]
    if stairs:
        near = 0.18 + storey % 2 * (_FLIGHT + 0.9)
        far, left, right = near + _FLIGHT, 1.4, 0.6 + _STEPS * _TREAD
        spans = [(0, 0, left, depth), (right, 0, width, depth), (left, 0, right, near), (left, far, right, depth)]
        made.openings.append((np.array([(left + right) / 2, (near + far) / 2, top]), None))
        for step in range(_STEPS):
            foot, rise = top - _STOREY + step * _STOREY / _STEPS, _STOREY / _STEPS
            made.boxes.append(((0.6 + step * _TREAD, near, foot), (right, far, foot + rise), None))
    made.boxes += [((x, y, top - _FLOOR), (far_x, far_y, top), 2) for x, y, far_x, far_y in spans]


def _add_furniture(made, rng, at):
    pillar = [((-0.2, -0.2, 0), (0.2, 0.2, _STOREY))]
    table = [((-0.1, -0.1, 0), (0.1, 0.1, 0.7)), ((-0.6, -0.4, 0.7), (0.6, 0.4, 0.76))]
    made.boxes += [(at + low, at + high, None) for low, high in (pillar, table, [])[rng.integers(3)]]


def roughened(level, spacing, height):
    """The same level with each face as a grid of squares, all bent by one smooth field, so that seams stay shut."""
    waves, brushes = np.random.default_rng(0).normal(size=(3, 3, 3)) * 2, []
    for brush in level["brushes"]:
        vertices, faces = [], []
        for first, second, _, last in np.array(brush["vertices"])[brush["faces"]]:
            edges = np.array([second - first, last - first])
            counts = np.ceil(np.linalg.norm(edges, axis=1) / spacing).astype(int)
            at = np.arange((counts + 1).prod()).reshape(counts + 1) + sum(map(len, vertices))
            vertices.append(first + np.indices(counts + 1).reshape(2, -1).T / counts @ edges)
            faces += np.stack([at[:-1, :-1], at[1:, :-1], at[1:, 1:], at[:-1, 1:]], axis=2).reshape(-1, 4).tolist()
        points = np.concatenate(vertices)
        bent = points + height * np.sin(points @ waves).mean(axis=0)
        brushes.append(brush | {"vertices": bent.tolist(), "faces": faces})
    return level | {"brushes": brushes}


def faults(graph, expected):
    """How the rooms that were found differ from the building's."""
    taken = {}
    for name, points in expected["rooms"].items():
        first, *others = graph.room_rows(graph.rooms_at(np.array(points))).tolist()
        if first < 0 or set(others) != {first} or graph.exposure[first] or taken.setdefault(first, name) != name:
            yield f"room {name} is not one room of its own, indoors"
    rows = graph.room_rows(graph.rooms_at(np.array(expected["outdoors"])))
    if (rows < 0).any() or (graph.exposure[rows] < 1).any():
        yield "the grounds are not outdoors"
    portals = graph.portals
    stray = np.ones(len(portals), bool)
    for opening in expected["openings"]:
        near = np.linalg.norm(portals.center - opening["center"], axis=1) < (0.4 if "area" in opening else 1.2)
        areas = portals.area[near & portals.aperture]
        if len(areas) != 1 or not 0.8 < areas[0] / opening.get("area", areas[0]) < 1.01:
            yield f"{opening} has apertures of {areas}"
        stray &= ~near
    yield from (f"a stray portal at {center}" for center in portals.center[stray])


def as_level(made, kind, seed=0, degrees=0.0, offset=(0, 0, 0)):
    """The building as a level's JSON: its ``brushes``, and what is ``expected`` of them."""
    rng, (cos, sin) = np.random.default_rng(seed), (f(np.radians(degrees)) for f in (np.cos, np.sin))

    turn = [[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]

    def placed(points):
        return (np.array(points) @ turn + offset).round(5).tolist()

    def piece(name, low, high, faces, **settings):
        corners = [[(low, high)[corner >> axis & 1][axis] for axis in range(3)] for corner in range(8)]
        used, rings = np.unique(faces, return_inverse=True)
        vertices = placed(np.array(corners)[used])
        return {"name": name, "vertices": vertices, "faces": rings.reshape(-1, 4).tolist(), "kind": "NONE", **settings}

    reach = np.max([high for _, high, _ in made.boxes], axis=0) + _GROUNDS
    ground, brushes = ((-_GROUNDS, -_GROUNDS, -0.1), (*reach[:2], 0), None), []
    for number, (low, high, thin) in enumerate([*made.boxes, ground]):
        low, high, faces = np.array(low, float), np.array(high, float), _FACES
        if kind == "kit" and thin is not None:
            sheet = high[2] if thin == 2 else (low + high)[thin] / 2
            low, high = low + rng.uniform(0, 0.008, 3), high - rng.uniform(0, 0.008, 3)
            low[thin] = high[thin] = sheet
            faces = [_FACES[2 * thin + rng.integers(2)]]
        elif kind != "solids" and np.isclose(high[2] - low[2], _STOREY):
            faces = _FACES[:4]
        brushes.append(piece(f"piece{number}", low, high, faces, kind="SOLID" if kind == "solids" else "NONE"))
    if kind == "solids":
        brushes.append(piece("world", ground[0], reach, _FACES, kind="AIR", sky=[0, 1, 2, 3, 5]))
    openings = [{"center": placed(center)} | ({"area": area} if area else {}) for center, area in made.openings]
    rooms = {str(room): placed(points) for room, points in made.rooms.items()}
    expected = {"rooms": rooms, "outdoors": placed(made.outdoors), "openings": openings}
    return {"brushes": brushes, "expected": expected | {"turn": turn, "offset": list(offset)}}
