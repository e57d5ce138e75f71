"""What the panels say about a room, and how they find one."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from hammerite_addon.core.level.brush import Lighting
from hammerite_addon.core.plan.search import find_portals, find_problems, find_rooms
from hammerite_addon.core.plan.sky import chain_points, sky_chain
from hammerite_addon.core.problems.diagnostics import Diagnostic
from support.levels import box, graph_of


def scattered(seed):
    rng = np.random.default_rng(seed)
    lightings = rng.choice(list(Lighting), 30, p=(0.8, 0.15, 0.05))
    corners = rng.integers(0, (16, 16, 2), (30, 3))
    return graph_of(
        *[
            box(f"b{number}", low, low + rng.integers(2, 6, 3), sky=number < 2, lighting=Lighting(lighting))
            for number, (low, lighting) in enumerate(zip(corners, lightings, strict=True))
        ]
    )


def row_of_rooms(*names, **settings):
    return graph_of(
        *[box(name, (4 * at, 0, 0), (4 * at + 4, 4, 3), **settings.get(name, {})) for at, name in enumerate(names)]
    )


def chain_of(graph, name):
    return sky_chain(graph, graph.room_brushes.name.tolist().index(name))


@pytest.mark.parametrize("seed", range(8))
def test_chains_are_real_and_shortest(seed):
    graph = scattered(seed)
    sides, count = graph.portal_rooms[graph.passes_sky], len(graph.rooms)
    links = coo_array((np.ones(len(sides)), sides.T.astype(np.int32)), (count, count))
    hops = dijkstra(links, directed=False, indices=np.flatnonzero(graph.sky_sources), unweighted=True, min_only=True)
    for room in range(count):
        chain = sky_chain(graph, room)
        assert len(chain.rooms) == (hops[room] + 1 if np.isfinite(hops[room]) else 0)
        for step, portal in enumerate(chain.portals):
            assert set(graph.portal_rooms[portal]) == set(chain.rooms[step : step + 2])


def test_reasons():
    graph = row_of_rooms(
        "Yard", "Hall", "Study", "Stairs", "Cellar", Yard={"sky": True}, Stairs={"lighting": Lighting.INTERIOR}
    )
    assert chain_of(graph, "Yard").reason == "Reaches the sky: it has a sky face."
    assert chain_of(graph, "Study").reason == 'Reaches the sky through 2 portals: "Yard" has a sky face.'
    assert chain_of(graph, "Stairs").reason == "No daylight: it is set to Interior."
    assert chain_of(graph, "Cellar").reason == 'No daylight: "Stairs" is set to Interior, and stops it.'
    assert chain_points(graph, chain_of(graph, "Hall")) == pytest.approx(
        np.array([(6, 2, 1.5), (4, 2, 1.5), (2, 2, 1.5), (2, 2, 3)])
    )
    cave = row_of_rooms("Mouth", "Cave", Mouth={"lighting": Lighting.EXTERIOR})
    assert chain_of(cave, "Cave").reason == 'Reaches the sky through 1 portal: "Mouth" is set to Exterior.'
    assert "no chain" in chain_of(row_of_rooms("Vault"), "Vault").reason


def test_searching():
    graph = row_of_rooms("yard", "Great Hall", "Straße", "Hall Closet")
    names = np.where(graph.portals.center[:, 0] > 10, "Trap", "").astype(object)
    graph = replace(graph, portals=graph.portals.having(name=names))

    def rooms(query):
        return graph.room_brushes.name[find_rooms(graph, query)].tolist()

    def portals(query):
        return graph.portals.center[find_portals(graph, query), 0].round().tolist()

    assert rooms("") == ["Great Hall", "Hall Closet", "Straße", "yard"]
    assert rooms("HALL gr") == ["Great Hall"]
    assert rooms("STRASSE") == ["Straße"]
    assert rooms(str(graph.rooms.id[0])) == [graph.room_brushes.name[0]]
    assert rooms("* [ ² " + "9" * 30) == []
    assert portals("") == portals("aperture") == [12, 4, 8]
    assert portals("trap") == [12]
    assert portals("yard great") == [4]
    assert portals("overlap") == []


def test_problems_are_searched_by_message_and_code_with_errors_first():
    gap = Diagnostic("warning", "rooms-nearly-touch", '"Porch" stops short', ("Porch",), (0, 0, 0))
    leak = Diagnostic("error", "open-brush", '"Porch Roof" is not closed', ("Porch Roof",), (0, 0, 0))
    graph = replace(graph_of(), diagnostics=(gap, leak))
    assert find_problems(graph, "").tolist() == find_problems(graph, "PORCH").tolist() == [1, 0]
    assert find_problems(graph, "porch nearly").tolist() == [0]
    assert find_problems(graph, "cellar").tolist() == []
