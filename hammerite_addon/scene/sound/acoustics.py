"""The acoustics of the level that was last listened to, kept so that a change of doors or sounds costs little."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import replace

from bpy.app.handlers import persistent

from ...core.level.entities import Entities
from ...core.level.graph import Graph
from ...core.sound.acoustics import Acoustics

_latest: list[Acoustics] = []


def acoustics_of(graph: Graph | None, entities: Entities | None = None) -> Acoustics | None:
    """None if there is no graph or it has no rooms. Any entities given stand in for the graph's own."""
    if graph is None or not len(graph.rooms):
        return None
    if entities is not None and entities != graph.entities:
        graph = replace(graph, entities=entities)
    _latest[:] = [_latest[0].updated(graph) if _latest else Acoustics(graph)]
    return _latest[0]


def geometry_of(graph: Graph) -> object:
    """Equal for two graphs whose acoustics share all their preparation."""
    return graph.brushes, graph.rooms, graph.portals, graph.entities.surfaces


@persistent
def _forget(*_: object) -> None:
    _latest.clear()


def register(undo: ExitStack) -> None:
    undo.callback(_forget)


HANDLERS = (("load_pre", _forget),)
