"""Covering the fine or rough parts of meshes with tiles, which join into far fewer boxes."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, blocks, components, find, group_rows, owners_of, ranges, sum_by
from ..arrays.keys import packed_keys
from ..arrays.table import Ragged, join
from ..geometry import polygons as poly
from ..geometry.boxes import bounds
from ..steps import Steps
from .boxes import Boxes
from .looks import Origin, origin_of

_RELIEF = 0.6
"""In tiles: how far a sheet may reach on either side of its main surface."""
_FLOOR_RELIEF = 0.25
"""The same where it is level, and may be a step."""
_LEVELS_IN_A_TILE = 25
_PIECES_AT_ONCE = 30_000
_EDGE = 1e-4
"""In tiles: how far a triangle must reach into one to count there."""


def tiled(boxes: Boxes, triangles: Array, frames: Array, tile: float) -> Steps[Boxes]:
    """Tiles that hold the triangles, which come with their boxes and along those boxes' axes."""
    if not len(boxes):
        return boxes
    costs = 1 + ((boxes.high - boxes.low)[:, :2].sum(axis=1) / tile + boxes.area / tile**2).astype(np.int64)
    parts = []
    for rows in blocks(costs, _PIECES_AT_ONCE):
        pieces = _on_grid(_cut_small(boxes[rows], triangles[rows], tile), tile)
        parts.append(_gathered(pieces, _levels(pieces, tile), tile)[0])
        yield 0.8 * rows.stop / len(boxes)
    pieces = join(parts)
    tiles, layer = _gathered(pieces, _layers(pieces, frames, tile), tile)
    yield 0.9
    return _evened(tiles, layer, tile)


def _cut_small(boxes: Boxes, triangles: Array, tile: float) -> Boxes:
    """The boxes of parts that are each no more than a tile across."""
    polygons, done = Ragged(triangles.reshape(-1, 3), np.full(len(boxes), 3)), []
    while True:
        size = (boxes.high - boxes.low)[:, :2]
        wide = size.max(axis=1) > tile * (1 + 4 * _EDGE)
        done.append(boxes[~wide])
        if not wide.any():
            return join(done)
        boxes, axis = boxes[wide], size[wide].argmax(axis=1)
        middle = np.take_along_axis(boxes.low + boxes.high, axis[:, None], axis=1) / 2
        polygons = join(poly.split(polygons[wide], np.hstack([np.eye(3)[axis], np.round(middle / tile) * tile])))
        extent, both = bounds(polygons), join([boxes, boxes])
        boxes = both.having(low=extent[:, :3], high=extent[:, 3:], area=both.area / 2)


def _on_grid(boxes: Boxes, tile: float) -> Boxes:
    """Cut boxes along the lines between tiles."""
    for axis in (0, 1):
        first = np.floor(boxes.low[:, axis] / tile + _EDGE).astype(np.int64)
        counts = np.maximum(np.ceil(boxes.high[:, axis] / tile - _EDGE).astype(np.int64) - first, 1)
        place, rows = ranges(first, counts), owners_of(counts)
        boxes = boxes.having(area=boxes.area / counts)[rows]
        for ends in (boxes.low, boxes.high):
            ends[:, axis] = ends[:, axis].clip(place * tile, (place + 1) * tile)
    return boxes


def _places(boxes: Boxes, tile: float) -> Array:
    return np.floor((boxes.low + boxes.high)[:, :2] / (2 * tile)).astype(np.int64)


def _levels(boxes: Boxes, tile: float) -> Array:
    """A number for each direction and depth, which rises by one for each small step along it."""
    depth = (boxes.low[:, 2] + boxes.high[:, 2]) / 2
    return packed_keys(boxes.direction, np.round(depth / tile * _LEVELS_IN_A_TILE) + 2**31)


def _layers(boxes: Boxes, frames: Array, tile: float) -> Array:
    """Number the boxes' layers. The depth with the most area takes those near it, then the next, and so on."""
    levels, first, level = np.unique(_levels(boxes, tile), return_index=True, return_inverse=True)
    is_floor = np.abs(frames[boxes.direction[first], 2, 2]) > 0.9
    reach = (np.where(is_floor, _FLOOR_RELIEF, _RELIEF) * _LEVELS_IN_A_TILE).astype(np.int64)
    starts, stops = levels.searchsorted(levels - reach), levels.searchsorted(levels + reach, "right")
    layers = np.full(len(levels), -1)
    for main in np.argsort(-sum_by(level, boxes.area, len(levels)), kind="stable").tolist():
        if layers[main] < 0:
            near = layers[starts[main] : stops[main]]
            near[near < 0] = main
    return layers[level]


def _gathered(pieces: Boxes, layers: Array, tile: float) -> tuple[Boxes, Array]:
    """One box for the pieces in each tile of each layer, and its layer."""
    group, first = group_rows(layers, *_places(pieces, tile).T)
    members = Ragged.grouped(np.arange(len(group)), group, len(first))
    low, high = poly.lowest(pieces.low[members.values], members), poly.highest(pieces.high[members.values], members)
    # Each side looks like the largest piece that faces it.
    scores = pieces.area[:, None] * np.where(origin_of(pieces.looks) == Origin.FRONT, 1e6, 1)
    looks = np.column_stack([pieces.looks[best_of_groups(group, scores[:, side]), side] for side in (0, 1)])
    return Boxes(pieces.direction[first], low, high, looks, sum_by(group, pieces.area, len(first))), layers[first]


def _evened(tiles: Boxes, layer: Array, tile: float) -> Boxes:
    """Make neighbours meet, and give all the tiles of a sheet its whole depth."""
    places, low, high = _places(tiles, tile), tiles.low.copy(), tiles.high.copy()
    spot = places - places.min(axis=0)
    keys, pairs = packed_keys(layer, *spot.T, bits=21), []
    for axis, step in enumerate(np.eye(2, dtype=np.int64)):
        after = find(keys, packed_keys(layer, *(spot + step).T, bits=21))
        before = np.flatnonzero((after >= 0) & (low[after, axis] - high[:, axis] < tile / 2))
        after = after[before]
        high[before, axis] = low[after, axis] = places[after, axis] * tile
        pairs.append((before, after))
    sheet = components(len(tiles), *np.hstack(pairs))
    members = Ragged.grouped(np.arange(len(sheet)), sheet, sheet.max() + 1)
    low[:, 2] = poly.lowest(low[members.values, 2], members)[sheet]
    high[:, 2] = poly.highest(high[members.values, 2], members)[sheet]
    return tiles.having(low=low, high=high)
