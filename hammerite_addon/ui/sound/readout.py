"""What the listener hears, for the panel and the viewport."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from bpy.types import Context

from ...core.geometry.polyhedra import corners
from ...core.level.doors import door_places
from ...core.level.entities import Sound, Weather
from ...core.level.graph import Graph
from ...core.problems.diagnostics import Point
from ...core.sound.heard import Heard
from ...core.sound.render.hearing import hear
from ...scene.kinds import kind_of
from ...scene.sound.acoustics import acoustics_of, geometry_of
from ...scene.sound.listener import ears_of
from ..views.memo import remembered
from ..views.shown import shown_graph
from .deferred import Deferred

_MOST_SOUNDS = 4
_AUDIBLE_DB = -100
_preparing: Deferred[bool] = Deferred()


@dataclass(frozen=True, eq=False)
class Readout:
    graph: Graph
    position: Point
    room: int | None
    """Its row."""
    heard: tuple[tuple[Weather | Sound, Heard], ...]
    """Each weather, then the selected sounds."""

    def opening_of(self, portal: int) -> str:
        """Its name, or else that of the brush beyond it."""
        graph, row = self.graph, (self.graph.portals.id == portal).argmax()
        first, second = graph.portal_rooms[row]
        name = np.append(graph.openings.name, "")[graph.portal_openings[row]]
        return str(name or graph.room_brushes.name[second if first == self.room else first])


def is_audible(source: Weather | Sound, level_db: float) -> bool:
    return level_db - source.volume > _AUDIBLE_DB


def decibels(level: float) -> str:
    return f"{round(level, 1) + 0.0:.1f} dB".replace("-", "−")


def current_readout(context: Context) -> Readout | None:
    """None without rooms, and while a changed level is being prepared."""
    graph, ears = shown_graph(context), ears_of(context.scene, context.space_data.region_3d)
    if graph is None or ears is None or not len(graph.rooms):
        return None
    selected = (
        {obj.name for obj in context.selected_objects if kind_of(obj) == "SOUND"} if graph.entities.sounds else ()
    )
    sounds = tuple(sound for sound in graph.entities.sounds if sound.name in selected)[:_MOST_SOUNDS]
    # Only these take real work when they change. A step of the listener is quick, and so is opening a door.
    doorways = door_places(graph.entities.doors) if sounds else []
    slow = geometry_of(graph), doorways, [sound.position for sound in sounds]
    if _preparing.get(slow, lambda: _prepare(graph, sounds)):
        return _read(graph, ears.position, sounds)
    return None


def _prepare(graph: Graph, sounds: tuple[Sound, ...]) -> bool:
    """Listening anywhere in the air does it."""
    _read(graph, tuple(corners(graph.cells).row(0).mean(axis=0).tolist()), sounds)
    return True


@remembered(4)
def _read(graph: Graph, position: Point, sounds: tuple[Sound, ...]) -> Readout:
    sources: list[Weather | Sound] = [*graph.entities.weather, *sounds]
    points = np.array([position])
    heard = [own[0] for own in hear(acoustics_of(graph), sources, points)] if sources else []
    row = int(graph.room_rows(graph.rooms_at(points))[0])
    return Readout(graph, position, None if row < 0 else row, tuple(zip(sources, heard, strict=True)))
