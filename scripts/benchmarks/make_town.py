"""Write a seeded town as a level for the benchmarks: make_town.py BRUSHES SEED LEVEL.json.gz

Each block is a yard under the sky and a turned house of two rooms, with doorways, a window and round columns.
"""

import gzip
import json
import math
import random
import sys
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

BLOCK = 20


def prism(kind: str, outline: list[tuple[float, float]], bottom: float, top: float) -> dict[str, Any]:
    size = len(outline)
    sides = [[each, (each + 1) % size, (each + 1) % size + size, each + size] for each in range(size)]
    faces = [list(range(size, 2 * size)), list(range(size))[::-1], *sides]
    return {"kind": kind, "vertices": [(x, y, z) for z in (bottom, top) for x, y in outline], "faces": faces}


def box(kind: str, west: float, south: float, east: float, north: float, bottom: float, top: float) -> dict[str, Any]:
    return prism(kind, [(west, south), (east, south), (east, north), (west, north)], bottom, top)


def house(rng: random.Random) -> Iterator[dict[str, Any]]:
    wide, deep, high, wall = rng.uniform(4, 6), rng.uniform(3, 5), rng.uniform(2.6, 4), rng.uniform(-1, 1)
    yield box("SOLID", -wide - 0.3, -deep - 0.3, wide + 0.3, deep + 0.3, 0, high + 0.3)
    rooms = (
        box("AIR", -wide, -deep, wall, deep, 0, high),
        box("AIR", wall + 0.2, -deep, wide, deep, 0, high),
        box("AIR", wall, -0.5, wall + 0.2, 0.5, 0, 2.1),
        box("AIR", -3, -deep - 0.3, -2, -deep, 0, 2.1),
        box("AIR", wide, -1, wide + 0.3, 1, 1, 2),
    )
    yield from (room | {"order": 1} for room in rooms)
    for _ in range(rng.randrange(4)):
        x, y, sides = rng.uniform(2, wide - 0.5), rng.uniform(-2, 2), rng.choice([4, 6, 8])
        angles = [2 * math.pi * each / sides for each in range(sides)]
        yield prism("SOLID", [(x + 0.3 * math.cos(a), y + 0.3 * math.sin(a)) for a in angles], 0, high) | {"order": 1}


def blocks(across: int, rng: random.Random) -> Iterator[dict[str, Any]]:
    for number in count():
        y, x = (BLOCK * (each - across // 2) for each in divmod(number, across))
        yield box("AIR", x - BLOCK / 2, y - BLOCK / 2, x + BLOCK / 2, y + BLOCK / 2, 0, 12) | {"sky": [0]}
        angle = rng.uniform(0, 2 * math.pi)
        cos, sin = math.cos(angle), math.sin(angle)
        matrix = [[cos, -sin, 0, x], [sin, cos, 0, y], [0, 0, 1, 0], [0, 0, 0, 1]]
        yield from (brush | {"matrix": matrix} for brush in house(rng))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    total, seed = int(sys.argv[1]), int(sys.argv[2])
    brushes = islice(blocks(math.isqrt(total // 8) + 1, random.Random(seed)), total)
    level = {"brushes": [brush | {"name": f"Brush {number}"} for number, brush in enumerate(brushes)]}
    Path(sys.argv[3]).write_bytes(gzip.compress(json.dumps(level).encode()))
