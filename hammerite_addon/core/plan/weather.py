"""The weather's level over a slice, as colours."""

import numpy as np

from ..arrays import Array
from ..geometry import polygons as poly
from ..geometry.boxes import bounds
from ..geometry.polygons import Polygons
from ..graph import Graph
from ..sound.acoustics import Acoustics
from ..sound.bands import level_db
from ..table import join
from .palette import WEATHER_RAMP

_FINEST = 0.25
_MOST_PATCHES = 10_000


def weather_patches(graph: Graph, fills: Polygons) -> tuple[Polygons, Array]:
    """Cut convex fills into small patches, and colour each by its level to the nearest dB."""
    patches = diced(graph, fills)
    return patches, colours_of(level_db(Acoustics(graph).weather_bands(poly.middles(patches))).round())


def colours_of(levels: Array) -> Array:
    """(n, 3) sRGB."""
    stops, colours = zip(*reversed(WEATHER_RAMP), strict=True)
    return np.stack([np.interp(levels, stops, channel) for channel in zip(*colours, strict=True)], axis=1)


def diced(graph: Graph, fills: Polygons) -> Polygons:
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
