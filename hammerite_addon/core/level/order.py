"""One order for a graph's rows, so that an export does not depend on the edits that led to the level."""

from dataclasses import replace
from operator import attrgetter

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import Ragged
from ..geometry.polygons import reverse
from .entities import Entities
from .graph import Graph
from .tables import Links, Portals


def in_order(graph: Graph) -> Graph:
    """The same level, with rooms and portals by id, the rest by name, and each portal facing its higher room id."""
    entities, by_name = graph.entities, attrgetter("name")
    rooms = graph.rooms[_sorting(graph.rooms.id)]
    walls = rooms.walls.values
    used = np.flatnonzero(np.bincount(walls.material))
    materials = tuple(sorted({"", *[graph.materials[index] for index in used]}))
    numbers = {name: number for number, name in enumerate(materials)}
    renumbered = np.array([numbers.get(name, 0) for name in graph.materials])[walls.material]
    return replace(
        graph,
        rooms=rooms.having(walls=Ragged(walls.having(material=renumbered), rooms.walls.counts)),
        portals=_facing_up_the_ids(graph.portals[_sorting(graph.portals.id)]),
        materials=materials,
        diagnostics=tuple(sorted(graph.diagnostics, key=attrgetter("severity", "code", "objects", "position"))),
        entities=Entities(
            doors=tuple(sorted(entities.doors, key=attrgetter("name", "position"))),
            weather=tuple(sorted(entities.weather, key=by_name)),
            sounds=tuple(sorted(entities.sounds, key=attrgetter("name", "position"))),
            surfaces=entities.surfaces,
        ),
    )


def _sorting(ids: Array) -> Array | slice:
    return slice(None) if (ids[1:] > ids[:-1]).all() else ids.argsort()


def _facing_up_the_ids(portals: Portals) -> Portals:
    turn = portals.rooms[:, 0] > portals.rooms[:, 1]
    if not turn.any():
        return portals
    links, turn_links = portals.links.values, turn[portals.links.owners]
    links = Links(
        _swapped(links.cells, turn_links), _negated(links.plane, turn_links), reverse(links.polygon, turn_links)
    )
    overlaps = portals.overlaps.values
    overlaps = overlaps.having(cells=_swapped(overlaps.cells, turn[portals.overlaps.owners]))
    return portals.having(
        rooms=_swapped(portals.rooms, turn),
        normal=_negated(portals.normal, turn),
        links=Ragged(links, portals.links.counts),
        overlaps=Ragged(overlaps, portals.overlaps.counts),
    )


def _swapped(pairs: Array, which: Array) -> Array:
    return np.where(which[:, None], pairs[:, ::-1], pairs)


def _negated(vectors: Array, which: Array) -> Array:
    return np.where(which[:, None], -vectors, vectors)
