"""The Weather overlay: the level at every point of the slice."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Context

from ...core.arrays.indexing import Array
from ...core.geometry.polygons import fan_triangles
from ...core.level.graph import Graph
from ...core.plan.slicing import Cut, section
from ...core.plan.weather import WeatherMesh
from ...scene.sound.acoustics import acoustics_of, geometry_of
from ..views.batches import Shape, triangles
from ..views.memo import remembered
from .deferred import Deferred


@dataclass(frozen=True, eq=False)
class _Painting:
    geometry: object
    cut: Cut
    mesh: WeatherMesh
    colours: Array


_paintings: dict[str, Deferred[_Painting]] = {}


def paint(context: Context, graph: Graph, cut: Cut) -> None:
    if not len(graph.rooms):
        return
    if cut.view not in _paintings:
        _paintings[cut.view] = Deferred()  # one for each view, since several may be on screen
    deferred, key = _paintings[cut.view], (geometry_of(graph), graph.entities.doors, cut)
    # While a door swings, colours that lag are better than none.
    painting = deferred.get(key, lambda: _painted(graph, cut, deferred.latest)) or deferred.latest
    if painting and painting.cut == cut and len(painting.colours):
        _shape(painting, context.scene.hammerite.view.opacity).draw()


def _painted(graph: Graph, cut: Cut, last: _Painting | None) -> _Painting:
    geometry, acoustics = geometry_of(graph), acoustics_of(graph)
    assert acoustics is not None
    if last and (last.geometry, last.cut) == (geometry, cut):
        mesh = last.mesh
    else:
        mesh = WeatherMesh(graph, section(graph, cut).fills)
    return _Painting(geometry, cut, mesh, mesh.colours(acoustics))


@remembered(3)
def _shape(painting: _Painting, opacity: float) -> Shape:
    patches, colours = painting.mesh.patches, np.insert(painting.colours, 3, opacity, axis=1)
    return triangles(patches.values, fan_triangles(patches), colours)
