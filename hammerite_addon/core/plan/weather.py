"""The weather's level over a slice, as colours."""

import numpy as np

from ..arrays.indexing import Array, group_rows
from ..arrays.table import join
from ..geometry import polygons as poly
from ..geometry.boxes import bounds
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from ..level.graph import Graph
from ..sound.acoustics import Acoustics
from ..sound.bands import level_db
from ..steps import Steps
from .palette import WEATHER_RAMP

_FINEST = 0.25
_MOST_PATCHES = 10_000
_SAMPLES_AT_ONCE = 2000
_INSET = 0.02
"""A corner is sampled this share of the way to its patch's middle, so that none is heard through a wall."""


def weather_patches(acoustics: Acoustics, fills: Polygons) -> tuple[Polygons, Array]:
    """Cut convex fills into small patches, and colour each by its level to the nearest dB."""
    patches = _diced(acoustics.graph, fills)
    return patches, _colours_of(level_db(acoustics.weather_bands(poly.middles(patches))).round())


class WeatherMesh:
    """Patches with a colour at each corner, for drawing smoothly. It serves every state of the doors."""

    def __init__(self, graph: Graph, fills: Polygons) -> None:
        self.patches = patches = _diced(graph, fills)
        middles = poly.middles(patches)
        rooms, spots = graph.rooms_at(middles)[patches.owners], (patches.values / TOUCH).round().astype(np.int64)
        self._sample_of_corner, first = group_rows(rooms, *spots.T)
        self._samples = patches.values[first] + _INSET * (middles[patches.owners[first]] - patches.values[first])

    def colouring(self, acoustics: Acoustics) -> Steps[Array]:
        levels = np.empty(len(self._samples))
        for start in range(0, len(levels), _SAMPLES_AT_ONCE):
            some = slice(start, start + _SAMPLES_AT_ONCE)
            levels[some] = level_db(acoustics.weather_bands(self._samples[some]))
            yield start / len(levels)
        return _colours_of(levels)[self._sample_of_corner]


def _colours_of(levels: Array) -> Array:
    """(n, 3) sRGB."""
    stops, colours = zip(*reversed(WEATHER_RAMP), strict=True)
    return np.stack([np.interp(levels, stops, channel) for channel in zip(*colours, strict=True)], axis=1)


def _diced(graph: Graph, fills: Polygons) -> Polygons:
    """The fills cut along a grid that is coarser on a bigger level. Outdoors the level is even, so those stay whole."""
    even = np.append(graph.exposure[graph.rooms.cells.owners], 1)[graph.cells_at(poly.middles(fills))] >= 1
    done, pieces = [fills[even]], fills[~even]
    step = max(_FINEST, float(np.sqrt(poly.areas(pieces).sum() / _MOST_PATCHES)))
    while len(pieces):
        boxes = bounds(pieces) / step
        first, last = np.ceil(boxes[:, :3] + 0.01), np.floor(boxes[:, 3:] - 0.01)
        crossed = (last >= first).any(axis=1)
        done.append(pieces[~crossed])
        normals = np.eye(3)[(last - first).argmax(axis=1)]
        knives = poly.planes_through((first + last) // 2 * step, normals)
        pieces = join(poly.split(pieces[crossed], knives[crossed]))
    return join(done)
