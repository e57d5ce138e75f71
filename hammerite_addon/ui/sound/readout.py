"""What the listener hears, for the panel and the viewport."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from bpy.types import Context

from ...core.level.entities import Bands, Sound, Weather
from ...core.level.graph import Graph
from ...core.problems.diagnostics import Point
from ...core.sound.acoustics import Acoustics
from ...core.sound.heard import Heard
from ...core.sound.render.hearing import hear
from ...scene.kinds import kind_of
from ...scene.session import session
from ...scene.sound.acoustics import Needs
from ...scene.sound.listener import ears_of
from ..views.baking import answering, progress
from ..views.memo import remembered
from ..views.shown import shown_graph

_MOST_SOUNDS = 4
_AUDIBLE_DB = -100


@dataclass(frozen=True, eq=False)
class Readout:
    graph: Graph
    position: Point
    room: int | None
    """Its row."""
    heard: tuple[tuple[Weather | Sound, Heard], ...]
    """Each weather, then the selected sounds."""
    reverb: Bands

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


@dataclass
class _Latest:
    readout: Readout | None = None


def current_readout(context: Context) -> Readout | None:
    """None without rooms, and until there is a bake to answer from."""
    graph, ears = shown_graph(context), ears_of(context.scene, context.space_data.region_3d)
    if graph is None or ears is None or not len(graph.rooms):
        return None
    selected = (
        {obj.name for obj in context.selected_objects if kind_of(obj) == "SOUND"} if graph.entities.sounds else ()
    )
    sounds = tuple(sound for sound in graph.entities.sounds if sound.name in selected)[:_MOST_SOUNDS]
    if not graph.entities.weather and not sounds:
        row = int(graph.room_rows(graph.rooms_at(np.array([ears.position])))[0])
        return Readout(graph, ears.position, None if row < 0 else row, (), (0, 0, 0))
    acoustics = answering("readout", graph, Needs.of([ears.position], [*graph.entities.weather, *sounds]))
    return _read(graph, acoustics, ears.position, sounds) if acoustics else None


def latest_readout(context: Context) -> Readout | None:
    """The current one, or while that is baked the last, so that the panel keeps its shape."""
    latest, current = session.of_scene(context.scene, _Latest), current_readout(context)
    if current or not progress():
        latest.readout = current
    return latest.readout


@remembered(2)  # each keeps a whole bake alive
def _read(graph: Graph, acoustics: Acoustics, position: Point, sounds: tuple[Sound, ...]) -> Readout:
    sources: list[Weather | Sound] = [*graph.entities.weather, *sounds]
    points = np.array([position])
    heard = [own[0] for own in hear(acoustics, sources, points)]
    row = int(graph.room_rows(np.array([acoustics.rooms_at(points)[0] or 0]))[0])
    low, middle, high = acoustics.reverb_at(points)[0].tolist()
    return Readout(
        graph, position, None if row < 0 else row, tuple(zip(sources, heard, strict=True)), (low, middle, high)
    )
