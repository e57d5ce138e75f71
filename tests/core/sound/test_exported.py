"""A graph sounds the same after a trip through its file, and whatever the order of its rows."""

import json
from dataclasses import replace

import numpy as np
import pytest

from hammerite_addon.core.formats.graph.reading import parse_graph
from hammerite_addon.core.formats.graph.writing import graph_json
from hammerite_addon.core.level.entities import Sound, Surface
from hammerite_addon.core.sound.report import listen_entries
from support.sound import points_in_cells, random_graph, with_doors


def furnished(seed):
    rng = np.random.default_rng(seed)
    graph = with_doors(random_graph(rng, turned=True), rng, 8)
    points = points_in_cells(graph, rng.integers(len(graph.cells), size=20), rng)
    wall = Surface("", "CUSTOM", tuple(np.float32([0.11, 0.07, 0.3]).tolist()), (0.07, 0.014, 0.005))
    entities = replace(graph.entities, sounds=(Sound("Bell", tuple(points[0])),), surfaces=(wall,))
    return replace(graph, entities=entities), points[1:]


@pytest.mark.parametrize(("seed", "up"), [(3, "Y"), (5, "Z")])
def test_a_graph_loaded_from_its_export_sounds_exactly_the_same(seed, up):
    graph, points = furnished(seed)
    loaded = parse_graph(json.loads(graph_json(graph, up=up)), "graph.json").graph
    heard = listen_entries(graph, points)
    assert any(entry["weather"][0]["arrivals"] for entry in heard)
    assert any(entry["sounds"][0]["path"] for entry in heard)
    assert listen_entries(loaded, points) == heard


def test_the_order_of_rooms_and_portals_changes_nothing():
    graph, points = furnished(5)
    rooms, portals = (table[np.arange(len(table))[::-1]] for table in (graph.rooms, graph.portals))
    assert listen_entries(replace(graph, rooms=rooms, portals=portals), points) == listen_entries(graph, points)
