"""The Weather overlay: the level at every point of the slice."""

import numpy as np
from bpy.types import Context

from ...core.arrays import Array
from ...core.geometry import polygons as poly
from ...core.graph import Graph
from ...core.plan.slicing import Cut, section
from ...core.plan.weather import colours_of, diced
from ...core.sound.bands import level_db
from ...scene.sound.acoustics import acoustics_of, geometry_of
from ..views.batches import Shape, triangles
from ..views.memo import remembered
from .deferred import Deferred

_INSET = 0.02
"""Corners are sampled this share of the way to their patch's middle, so that none is heard through a wall."""
_colourings: dict[str, Deferred["_Colouring"]] = {}


class _Colouring:
    def __init__(self, graph: Graph, cut: Cut) -> None:
        self.cut = cut
        self.patches = patches = diced(graph, section(graph, cut).fills)
        self.colours: Array = np.zeros((0, 3))
        if len(patches) and (acoustics := acoustics_of(graph)):
            middles = poly.middles(patches).repeat(patches.counts, axis=0)
            corners = patches.values + _INSET * (middles - patches.values)
            self.colours = colours_of(level_db(acoustics.weather_bands(corners)))


def paint(context: Context, graph: Graph, cut: Cut) -> None:
    if cut.view not in _colourings:
        _colourings[cut.view] = Deferred()  # one for each view, since several may be on screen
    deferred, key = _colourings[cut.view], (geometry_of(graph), graph.entities.doors, cut)
    # While a door swings, colours that lag are better than none.
    colouring = deferred.get(key, lambda: _Colouring(graph, cut)) or deferred.latest
    if colouring and colouring.cut == cut and len(colouring.colours):
        _shape(colouring, context.scene.hammerite.view.opacity).draw()


@remembered(3)
def _shape(colouring: _Colouring, opacity: float) -> Shape:
    colours = np.column_stack([colouring.colours, np.full(len(colouring.colours), opacity)])
    return triangles(colouring.patches.values, poly.fan_triangles(colouring.patches), colours)
