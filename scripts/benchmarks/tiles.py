"""Time finding tile rooms beside scipy.ndimage.label: ``python scripts/benchmarks/tiles.py [--size 1024]``."""

import argparse
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from scipy import ndimage

sys.path.insert(0, str(Path(__file__).parents[2]))

from hammerite_addon.core.arrays.indexing import Array
from hammerite_addon.core.tiles.grid import Grid
from hammerite_addon.core.tiles.rooms import TileRooms, find_rooms


def dungeon(size: int, chance: random.Random) -> Array:
    """Rooms of 4 to 24 cells a side, half of them with a corridor."""
    walls = np.ones((size, size), np.uint8)
    for _ in range(size * size // 500):
        row, column = chance.randrange(1, size - 45), chance.randrange(1, size - 45)
        walls[row : row + chance.randint(4, 24), column : column + chance.randint(4, 24)] = 0
        if chance.random() < 0.5:
            walls[row : row + 40, column] = 0
    return walls


def maze(size: int, chance: random.Random) -> Array:
    """One closed room: a depth-first maze with corridors one cell wide."""
    walls = np.ones((size, size), np.uint8)
    walls[1, 1] = 0
    trail = [(1, 1)]
    while trail:
        row, column = trail[-1]
        around = [(row + 2, column), (row - 2, column), (row, column + 2), (row, column - 2)]
        if ahead := [cell for cell in around if min(cell) > 0 and max(cell) < size - 1 and walls[cell]]:
            trail.append(chance.choice(ahead))
            walls[trail[-1]] = walls[(row + trail[-1][0]) // 2, (column + trail[-1][1]) // 2] = 0
        else:
            trail.pop()
    return walls


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return (time.process_time() - start) * 1000


def full_pass(walls: Array) -> Array:
    """Ends, as scipy does, with an array of every cell's room."""
    return find_rooms(Grid(walls.shape), walls).cell_ids


def paint(rooms: TileRooms, cell: tuple[int, int]) -> TileRooms:
    walls = rooms.kinds.copy()
    walls[cell] = 1
    return find_rooms(rooms.grid, walls, rooms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1024)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    print("| Map | Rooms | scipy, ms | Full pass, ms | Ratio | One tile, ms |\n|---|---|---|---|---|---|")
    for make in (dungeon, maze):
        walls = make(options.size, chance)
        floor, rooms = walls == 0, find_rooms(Grid(walls.shape), walls)
        labels, count = ndimage.label(floor)
        if not np.array_equal(labels, rooms.cell_ids):
            sys.exit(f"The rooms of the {make.__name__} differ from scipy's")
        rounds = [(milliseconds(ndimage.label, floor), milliseconds(full_pass, walls)) for _ in range(21)]
        peer, ours = map(median, zip(*rounds, strict=True))
        one = median(milliseconds(paint, rooms, tuple(cell)) for cell in chance.choices(np.argwhere(floor), k=51))
        print(f"| {make.__name__} | {count} | {peer:.1f} | {ours:.1f} | {ours / peer:.1f} | {one:.1f} |")


if __name__ == "__main__":
    main()
