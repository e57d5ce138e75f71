"""The acoustics of the level that was last listened to, kept so that a change of doors or sounds costs little.

A large level takes seconds to bake. Until it is done, a bake of the listener's surroundings alone stands in.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ...core.level.entities import Entities, Sound, Weather
from ...core.level.graph import Graph
from ...core.problems.diagnostics import Point
from ...core.sound.acoustics import Acoustics
from ...core.sound.surroundings import surroundings
from ...core.steps import Steps, between
from ..session import session


@dataclass(frozen=True)
class Needs:
    """What one listener is about to ask."""

    listener: Point
    weather: bool
    sounds: tuple[Point, ...]

    @staticmethod
    def of(listener: Point, sources: Iterable[Weather | Sound]) -> Needs:
        listed = list(sources)
        sounds = tuple(source.position for source in listed if isinstance(source, Sound))
        return Needs(listener, len(sounds) < len(listed), sounds)

    def steps(self, acoustics: Acoustics) -> Steps[None]:
        return acoustics.preparing(self.weather, self.sounds, [self.listener])

    def are_met_by(self, acoustics: Acoustics) -> bool:
        return next(self.steps(acoustics), None) is None


@dataclass
class _State:
    whole: Acoustics | None = None
    nearby: Acoustics | None = None
    wants_nearby: bool = True


def acoustics_of(graph: Graph | None, entities: Entities | None = None) -> Acoustics | None:
    """None if there is no graph or it has no rooms. Any entities given stand in for the graph's own."""
    if graph is None or not len(graph.rooms):
        return None
    if entities is not None and entities != graph.entities:
        graph = replace(graph, entities=entities)
    state = session.of_file(_State)
    whole = state.whole.updated(graph) if state.whole else Acoustics(graph)
    if state.whole is None or whole.baker is not state.whole.baker:
        state.nearby, state.wants_nearby = None, True
    elif state.nearby and whole is not state.whole:
        state.nearby = state.nearby.updated(replace(state.nearby.graph, entities=graph.entities))
    state.whole = whole
    return whole


def preparing(whole: Acoustics, needs: Needs) -> Steps[None]:
    """Bake the surroundings, then the level."""
    state = session.of_file(_State)
    if state.wants_nearby and not needs.are_met_by(whole):
        yield 0.0
        part = surroundings(whole.graph, needs.listener)
        state.nearby, state.wants_nearby = Acoustics(part) if part else None, False
    if state.nearby:
        yield from between(0, 0.1, needs.steps(state.nearby))
    yield from between(0.1, 1, needs.steps(whole))
    state.nearby, state.wants_nearby = None, False


def prepared(whole: Acoustics, needs: Needs) -> Acoustics | None:
    """The best that can answer at once."""
    if needs.are_met_by(whole):
        return whole
    nearby = session.of_file(_State).nearby
    return nearby if nearby and needs.are_met_by(nearby) and nearby.rooms_at([needs.listener])[0] else None
