"""The acoustics of the level that was last listened to, kept so that a change of doors or sounds costs little.

A large level takes seconds to bake. Until it is done, its draft stands in.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ...core.level.entities import Entities, Sound, Weather
from ...core.level.graph import Graph
from ...core.problems.diagnostics import Point
from ...core.sound.acoustics import Acoustics
from ...core.steps import Steps
from ..session import session


@dataclass(frozen=True)
class Needs:
    """What is about to be asked: the weather, sounds from some points, and the reverb for listeners and in rooms."""

    weather: bool = False
    sounds: tuple[Point, ...] = ()
    listeners: tuple[Point, ...] = ()
    rooms: tuple[int, ...] = ()

    @staticmethod
    def of(listeners: Iterable[Point], sources: Iterable[Weather | Sound]) -> Needs:
        listed = list(sources)
        sounds = tuple(source.position for source in listed if isinstance(source, Sound))
        return Needs(len(sounds) < len(listed), sounds, tuple(listeners))

    def steps(self, acoustics: Acoustics) -> Steps[None]:
        return acoustics.preparing(self.weather, self.sounds, self.listeners, self.rooms)

    def are_met_by(self, acoustics: Acoustics) -> bool:
        return next(self.steps(acoustics), None) is None


@dataclass
class _State:
    acoustics: Acoustics | None = None


def acoustics_of(graph: Graph | None, entities: Entities | None = None) -> Acoustics | None:
    """None if there is no graph or it has no rooms. Any entities given stand in for the graph's own."""
    if graph is None or not len(graph.rooms):
        return None
    if entities is not None and entities != graph.entities:
        graph = replace(graph, entities=entities)
    state = session.of_file(_State)
    state.acoustics = state.acoustics.updated(graph) if state.acoustics else Acoustics(graph)
    return state.acoustics


def ready_and_next(acoustics: Acoustics, needs: Needs) -> tuple[Acoustics | None, Acoustics | None]:
    """Of these acoustics and their draft: the better that can answer at once, and the one to prepare next, if any."""
    if needs.are_met_by(acoustics):
        return acoustics, None
    if acoustics.baker.has_transport:  # the rest is quick, and a return to the draft would be heard
        return None, acoustics
    return (acoustics.draft, acoustics) if needs.are_met_by(acoustics.draft) else (None, acoustics.draft)
