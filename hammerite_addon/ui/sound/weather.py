"""The Weather overlay: the level at every point of the slice."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Context

from ...core.arrays.indexing import Array
from ...core.geometry.polygons import fan_triangles
from ...core.level.graph import Graph
from ...core.plan.slicing import Cut, section
from ...core.plan.weather import WeatherMesh
from ...core.sound.acoustics import Acoustics
from ...core.steps import Steps
from ...scene.sound.acoustics import acoustics_of
from ..views.batches import Shape, triangles
from ..views.jobs import Job, job_of
from ..views.memo import remembered


@dataclass(frozen=True, eq=False)
class _Painting:
    geometry: object
    cut: Cut
    mesh: WeatherMesh
    colours: Array


def paint(context: Context, graph: Graph, cut: Cut) -> None:
    if (acoustics := acoustics_of(graph)) is None:
        return
    job: Job[_Painting] = job_of(f"weather in {cut.view}")  # one for each view, since several may be on screen
    key = acoustics.baker, graph.entities.doors, cut
    # While a door swings, colours that lag are better than none.
    painting = job.get(key, lambda: _painted(acoustics, cut, job.latest), acoustics.baker) or job.latest
    if painting and painting.cut == cut and len(painting.colours):
        _shape(painting, context.scene.hammerite.view.opacity).draw()


def _painted(acoustics: Acoustics, cut: Cut, last: _Painting | None) -> Steps[_Painting]:
    yield from acoustics.preparing(weather=True)
    if last and (last.geometry, last.cut) == (acoustics.baker, cut):
        mesh = last.mesh
    else:
        mesh = WeatherMesh(acoustics.graph, section(acoustics.graph, cut).fills)
        yield 1.0
    return _Painting(acoustics.baker, cut, mesh, mesh.colours(acoustics))


@remembered(3)
def _shape(painting: _Painting, opacity: float) -> Shape:
    patches, colours = painting.mesh.patches, np.insert(painting.colours, 3, opacity, axis=1)
    return triangles(patches.values, fan_triangles(patches), colours)
