"""Grids, Tiled files and a plain flood fill that knows only the cells' polygons."""

import base64
import gzip
import json
import zlib
from collections import Counter, defaultdict
from itertools import product

import numpy as np

LAYOUTS = [
    ("SQUARE", False, False),
    ("ISOMETRIC", False, False),
    *product(("HEX", "STAGGERED"), (False, True), (False, True)),
]
"""Shape, whether columns are staggered, and whether the even ones are."""


def drawn(*rows):
    """Layer cells from a drawing: a space is no tile, ``.`` tile 0, ``#`` tile 1, and a digit that tile."""
    return np.array(
        [[0 if mark == " " else 1 + int({".": 0, "#": 1}.get(mark, mark)) for mark in row] for row in rows], np.uint32
    )


def touching(grid):
    """For each cell on the map or just off it, the cells whose polygons share a side with its own."""
    cells = list(
        product(*[range(first - 2, first + size + 2) for first, size in zip(grid.first, grid.size, strict=True)])
    )
    sharers = defaultdict(list)
    for cell, corners in zip(cells, grid.corners(np.array(cells)), strict=True):
        for middle in ((corners + np.roll(corners, 1, axis=0)) / 2).round(6).tolist():
            sharers[tuple(middle)].append(cell)
    around = defaultdict(set)
    for pair in sharers.values():
        for cell in pair:
            around[cell].update(set(pair) - {cell})
    return around


def flood_fill(grid, kinds, around):
    """Each room's set of cells and whether it is open, in reading order. Kinds: 0 floor, 1 wall, 2 outside."""
    kind = {(column + grid.first[0], row + grid.first[1]): value for (row, column), value in np.ndenumerate(kinds)}
    rooms, seen = [], set()
    for start, value in kind.items():
        if value or start in seen:
            continue
        room, waiting = {start}, [start]
        while waiting:
            fresh = {cell for cell in around[waiting.pop()] if kind.get(cell) == 0} - room
            room |= fresh
            waiting += fresh
        seen |= room
        rooms.append((room, any(kind.get(other, 2) == 2 for cell in room for other in around[cell])))
    return rooms


def passed_on(rooms, old_ids, next_id):
    """The ids of these sets of cells, given each cell's old id, and the next unused id."""
    shares = Counter((row, old_ids[cell]) for row, room in enumerate(rooms) for cell in room if cell in old_ids)
    ids = [0] * len(rooms)
    for row, old in sorted(shares, key=lambda pair: (-shares[pair], pair)):
        if not ids[row] and old not in ids:
            ids[row] = old
    for row in range(len(rooms)):
        if not ids[row]:
            ids[row], next_id = next_id, next_id + 1
    return ids, next_id


def encoded(gids, encoding="csv", compression=""):
    gids = np.asarray(gids, "<u4")
    if encoding == "csv":
        return ",\n".join(",".join(map(str, row)) for row in gids)
    if not encoding:
        return "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in gids.ravel())
    return base64.b64encode(
        {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress}[compression](gids.tobytes())
    ).decode()


def attributes(**values):
    return " ".join(f'{key}="{value}"' for key, value in values.items() if value != "")


def xml_layer(gids, encoding="csv", compression="", **more):
    size = {"name": "Walls", "width": len(gids[0]), "height": len(gids)}
    cells = encoded(gids, encoding, compression)
    data = f"<data {attributes(encoding=encoding, compression=compression)}>\n{cells}\n</data>"
    return f"<layer {attributes(**size | more)}>{data}</layer>"


XML_TILESET = """<tileset firstgid="1" name="Stone" tilewidth="16" tileheight="16" tilecount="4">
<image source="stone.png" width="32" height="32"/>
<tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile></tileset>"""


def tmx(body, width=3, height=3, tilesets=XML_TILESET, **more):
    values = {"orientation": "orthogonal", "width": width, "height": height, "tilewidth": 16, "tileheight": 16} | more
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<map {attributes(**values)}>{tilesets}{body}</map>'


def tmj(layers, width=3, height=3, **more):
    solid = {"id": 1, "properties": [{"name": "collides", "type": "bool", "value": True}]}
    tileset = {"firstgid": 1, "name": "Stone", "tilewidth": 16, "tileheight": 16, "tilecount": 4, "tiles": [solid]}
    size = {"width": width, "height": height, "tilewidth": 16, "tileheight": 16}
    layers = [{"type": "tilelayer", "name": "Walls", "width": width, "height": height} | layer for layer in layers]
    return json.dumps(
        {"type": "map", "orientation": "orthogonal", "tilesets": [tileset], "layers": layers} | size | more
    )
