"""A bake that makes each table when it is first needed. The tables do not depend on the order of asking."""

import hashlib
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays.indexing import Array
from ...level.doors import Leaves, door_places, hang_doors
from ...level.graph import Graph
from ...steps import Result, Steps, Task, between, finish
from ..baked import TILE, CellGrid, Couplings, Pairs, Places, Sky, Ways, as_stored
from ..snapping import snapped
from .air import Air, air_of
from .lines import LineSurvey, survey
from .materials import Materials, absorptions, transmissions
from .outlooks import with_outlooks
from .paths import Pathfinder
from .probes import Probes, place_probes
from .routes import Router
from .sounds import bake_couplings, bake_pairs, bake_reverb
from .tracer import Tracer
from .transport import Transport, transport
from .weather import bake_sky, bake_ways


class Baker:
    """Each method that ends in ``_steps`` does what is still missing for its table, and returns the table."""

    def __init__(self, graph: Graph, is_draft: bool = False) -> None:
        self._source, self._is_draft = graph, is_draft
        self._tasks: dict[Hashable, Task[Any]] = {}

    def serves(self, graph: Graph) -> bool:
        """Whether this is that graph's bake too. Doors may move about, so long as they shut the same surfaces."""
        own = self._source
        if not (own.brushes is graph.brushes and own.rooms is graph.rooms and own.portals is graph.portals):
            return False
        if own.materials != graph.materials or own.entities.surfaces != graph.entities.surfaces:
            return False
        mine, theirs = own.entities.doors, graph.entities.doors
        if [door.name for door in mine] != [door.name for door in theirs]:
            return False
        return door_places(mine) == door_places(theirs) or _shut_by_doors(own) == _shut_by_doors(graph)

    @cached_property
    def draft(self) -> "Baker":
        """A rough bake of the same level, which takes about as long as its carve."""
        return Baker(self._source, is_draft=True)

    @property
    def has_transport(self) -> bool:
        """Whether the work that all sounds and reverb share is done, which is most of it."""
        return "transport" in self._tasks and self._tasks["transport"].done

    @cached_property
    def graph(self) -> Graph:
        """The graph that the tables' rows refer to."""
        return snapped(self._source)

    @cached_property
    def pathfinder(self) -> Pathfinder:
        return Pathfinder(self.graph, self._air[0])

    @cached_property
    def _air(self) -> tuple[Air, Leaves]:
        leaves = hang_doors(self.graph)
        return air_of(self.graph, leaves), leaves

    @property
    def door_names(self) -> list[str]:
        return [door.name for door in self.graph.entities.doors]

    @cached_property
    def digest(self) -> str:
        """Of all that the bake depends on."""
        graph, walls, settings = self.graph, self.graph.rooms.walls.values, self.graph.room_brushes
        columns = [graph.rooms.id, graph.portals.id, graph.cells.values.plane, walls.polygon.values, graph.exposure]
        columns += [settings.excluded, settings.passage, settings.reverb]
        columns += [absorptions(graph)[walls.material], transmissions(graph)[walls.material]]
        parts = [(np.asarray(column, float).round(5) + 0.0).tobytes() for column in columns]
        return hashlib.sha256(b"".join([*parts, repr(self.door_names).encode(), _shut_by_doors(graph)])).hexdigest()

    @cached_property
    def cells(self) -> CellGrid:
        return finish(self.layout_steps())[0]

    @cached_property
    def places(self) -> Places:
        return finish(self.layout_steps())[1]

    @cached_property
    def sky(self) -> Sky:
        return finish(self.sky_steps())

    @cached_property
    def ways(self) -> Ways:
        return finish(self.ways_steps())

    @cached_property
    def couplings(self) -> Couplings:
        return finish(self.couplings_steps())

    def pairs(self, tile: int) -> Pairs:
        task = self._tasks.get(("pairs", tile))
        return task.result if task and task.done else finish(self.pairs_steps(tile))

    def reverb(self, tile: int) -> Array:
        return finish(self.reverb_steps(tile))

    def layout_steps(self) -> Steps[tuple[CellGrid, Places]]:
        def make() -> Steps[tuple[CellGrid, Places]]:
            probes = yield from self._probes()
            return as_stored(probes.cells), as_stored(probes.places)

        return self._once("layout", make)

    def sky_steps(self) -> Steps[Sky]:
        def make() -> Steps[Sky]:
            tracer, _, seen = yield from between(0, 0.9, self._survey())
            return as_stored((yield from between(0.9, 1, bake_sky(seen, tracer.probes.places))))

        return self._once("sky", make)

    def ways_steps(self) -> Steps[Ways]:
        def make() -> Steps[Ways]:
            sky = yield from between(0, 0.9, self.sky_steps())
            seen = finish(self._survey())[2]
            return as_stored((yield from between(0.9, 1, bake_ways(self.graph, self._router, seen, sky))))

        return self._once("ways", make)

    def couplings_steps(self) -> Steps[Couplings]:
        def make() -> Steps[Couplings]:
            walls = yield from between(0, 0.9, self._transport())
            return as_stored((yield from between(0.9, 1, bake_couplings(self._router, walls))))

        return self._once("couplings", make)

    def pairs_steps(self, tile: int) -> Steps[Pairs]:
        def make() -> Steps[Pairs]:
            walls = yield from self._transport()
            return (yield from bake_pairs(self._router, finish(self._survey())[1], walls, tile))

        return self._once(("pairs", tile), make)

    def reverb_steps(self, tile: int) -> Steps[Array]:
        def make() -> Steps[Array]:
            times = yield from bake_reverb((yield from self._transport()), tile)
            graph, probes = self.graph, finish(self._probes())
            chosen = graph.room_brushes.reverb[probes.air.room[probes.fragment[tile * TILE : (tile + 1) * TILE]]]
            times[: len(chosen)][chosen > 0] = chosen[chosen > 0]
            return times.round(3).astype("f4").astype(float)

        return self._once(("reverb", tile), make)

    def _probes(self) -> Steps[Probes]:
        def make() -> Steps[Probes]:
            graph = self.graph
            yield 0.05
            air, leaves = self._air
            yield 0.1
            return (yield from between(0.1, 1, place_probes(graph, air, leaves, self._is_draft)))

        return self._once("probes", make)

    def _survey(self) -> Steps[tuple[Tracer, Materials, LineSurvey]]:
        def make() -> Steps[tuple[Tracer, Materials, LineSurvey]]:
            probes = yield from between(0, 0.15, self._probes())
            tracer = yield from between(0.15, 0.2, Tracer(probes).prepare())
            materials = Materials(self.graph, tracer)
            return tracer, materials, (yield from between(0.2, 1, survey(tracer, materials, self._is_draft)))

        return self._once("survey", make)

    @cached_property
    def _router(self) -> Router:
        return Router(finish(self._survey())[0])

    def _transport(self) -> Steps[Transport]:
        def make() -> Steps[Transport]:
            tracer, materials, seen = yield from between(0, 0.7, self._survey())
            seen = yield from between(0.7, 0.8, with_outlooks(self.graph, tracer, materials, seen, self._is_draft))
            return (yield from between(0.8, 1, transport(seen, tracer.probes.places, seen.views.share)))

        return self._once("transport", make)

    def _once(self, key: Hashable, make: Callable[[], Steps[Result]]) -> Steps[Result]:
        """Work that one caller has begun and dropped, or is still at, the next carries on."""
        if key not in self._tasks:
            self._tasks[key] = Task(make())
        task: Task[Result] = self._tasks[key]
        while not task.done:
            yield task.share  # First, so that asking whether there is work to do does none.
            try:
                task.advance(0)
            except BaseException:
                del self._tasks[key]
                raise
        return task.result


def _shut_by_doors(graph: Graph) -> bytes:
    leaves = hang_doors(graph)
    columns = leaves.barrier, leaves.layer, leaves.share, leaves.pieces.values.values
    return b"".join((np.asarray(column, float).round(3) + 0.0).tobytes() for column in columns)
