"""What is drawn for single rooms and portals: those that the user has picked or named."""

import numpy as np

from ...core.level.graph import Graph
from ...core.level.outlines import outlines
from ...core.plan.names import name_spots
from ...core.plan.palette import OPENING_NAME, SKY_CHAIN, Rgba
from ...core.plan.sky import chain_points
from ...core.plan.slicing import Cut, section
from .batches import Batch, lines, rings
from .labels import Labels
from .memo import remembered
from .shown import MOST_ROOMS_EXPLAINED, chain_of

_HALF_AN_OPENING = 1.0
_SHADOW = (0.0, 0.0, 0.0, 0.65)


@remembered(4)
def room_outline(graph: Graph, rooms: tuple[int, ...], cut: Cut, colour: Rgba) -> Batch:
    """The floorplan covers the wire of the active brush, so its rooms' walls stand in for it."""
    found = section(graph, cut, np.sort(rooms)).lines
    return lines(np.concatenate([found[kind].ends for kind in ("walls", "sky", "removed")]), colour, 3)


@remembered(2)
def portal_outline(graph: Graph, portal: int, colour: Rgba) -> list[Batch]:
    """By id. An overlap has no outline, so it gets a cross."""
    chosen = graph.portals[graph.portals.id == portal]
    if chosen.aperture.any():
        loops = outlines(chosen).values
        return [rings(loops, _SHADOW, 7), rings(loops, colour, 4)]
    arms = chosen.center[:, None, None] + 0.3 * np.stack([np.eye(3), -np.eye(3)], axis=1)
    return [lines(arms, _SHADOW, 7), lines(arms, colour, 4)]


@remembered(2)
def sky_chains(graph: Graph, rooms: tuple[int, ...]) -> tuple[list[Batch], Labels]:
    """A line from each room to the sky, the openings on it, and their numbers."""
    batches, spots, texts = [], [], []
    for room in rooms[:MOST_ROOMS_EXPLAINED]:
        chain = chain_of(graph, room)
        if not chain.rooms:
            continue
        points, portals = chain_points(graph, chain), graph.portals[np.array(chain.portals, np.intp)]
        steps = np.stack([points[:-1], points[1:]], axis=1)
        openings = rings(outlines(portals).values, (*SKY_CHAIN, 1), 3)
        batches += [lines(steps, _SHADOW, 7), lines(steps, (*SKY_CHAIN, 1), 3.5), openings]
        spots += [points[-1], *portals.center]
        texts += ["Sky" if graph.rooms.open_to_sky[chain.rooms[-1]] else "Exterior"]
        texts += map(str, range(1, len(portals) + 1))
    return batches, Labels(spots, texts, (*SKY_CHAIN, 1), size=12, plated=True)


@remembered(4)
def opening_names(graph: Graph, cut: Cut | None, cutaway: Cut | None) -> Labels:
    points, names = name_spots(graph, cut)
    shown = cutaway.heights(points) < _HALF_AN_OPENING if cutaway and not cut else slice(None)
    return Labels(points[shown], names[shown], (*OPENING_NAME, 1), plated=True)
