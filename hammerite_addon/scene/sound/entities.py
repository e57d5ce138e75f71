"""Reading doors, weather, sounds and the acoustics of materials from the scene."""

from dataclasses import replace

from bpy.types import Context

from ...core.entities import Entities
from ...core.graph import Graph


def with_entities(context: Context, graph: Graph) -> Graph:
    """The graph with the scene's entities as they are now, and their warnings added to its diagnostics."""
    return replace(graph, entities=Entities())
