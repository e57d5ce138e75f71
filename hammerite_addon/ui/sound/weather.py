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
from ...core.steps import Steps, between
from ...scene.sound.acoustics import Needs
from ..views.baking import answering
from ..views.batches import Batch, triangles
from ..views.jobs import Job, job_of
from ..views.memo import remembered


@dataclass(frozen=True, eq=False)
class _Painting:
    geometry: object
    cut: Cut
    mesh: WeatherMesh
    colours: Array


def paint(context: Context, graph: Graph, cut: Cut) -> None:
    job: Job[_Painting] = job_of(f"weather in {cut.view}")  # one for each view, since several may be on screen
    if acoustics := answering("weather", graph, Needs(weather=True)):
        job.ask((acoustics.baker, cut), graph.entities.doors, lambda: _painted(acoustics, cut, job.latest))
    # While a door swings or an edit is baked, colours that lag are better than none.
    if (painting := job.latest) and painting.cut == cut and len(painting.colours):
        _batch(painting, context.scene.hammerite.view.opacity).draw()


def _painted(acoustics: Acoustics, cut: Cut, last: _Painting | None) -> Steps[_Painting]:
    if last and (last.geometry, last.cut) == (acoustics.baker, cut):
        mesh = last.mesh
    else:
        fills = section(acoustics.graph, cut).fills
        yield 0.2
        mesh = WeatherMesh(acoustics.graph, fills)
        yield 0.5
    return _Painting(acoustics.baker, cut, mesh, (yield from between(0.5, 1, mesh.colouring(acoustics))))


@remembered(3)
def _batch(painting: _Painting, opacity: float) -> Batch:
    patches, colours = painting.mesh.patches, np.insert(painting.colours, 3, opacity, axis=1)
    return triangles(patches.values, fan_triangles(patches), colours)
