"""A small level with one of everything that an exported graph holds."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from hammerite_addon.core.level.brush import Lighting, Zone
from hammerite_addon.core.level.entities import Door, Entities, Sound, Surface, Weather
from hammerite_addon.core.tiles.summary import RoomSummary, TilemapSummary

from .levels import box, graph_of

SCHEMA = json.loads((Path(__file__).parents[2] / "hammerite_addon/core/formats/graph/schema.json").read_text())
AWKWARD = "a \"b\" <c> & d/e\\f 'g' Ωж漢 {name} %s"

TILEMAP = TilemapSummary(
    name="Plan",
    shape="hex",
    stagger_axis="x",
    stagger_index="even",
    first_cell=(-2, -1),
    size=(4, 3),
    cell_size=(1.0, 0.75),
    hex_side=0.5,
    matrix=[[0.0, -1.0, 0.0, 5.0], [1.0, 0.0, 0.0, 6.0], [0.0, 0.0, 1.0, 7.0], [0.0, 0.0, 0.0, 1.0]],
    closed=1,
    rooms=(RoomSummary(3, 3, False, [[-1, 0, 2], [0, 1, 1]]),),
    problem="",
)


def house_brushes():
    return [
        box("Yard", (-8, -2, 0), (-0.5, 8, 6), sky=True),
        box("Doorway", (-0.5, 1, 0), (0, 2, 2), passage=True),
        box("Hall", (0, 0, 0), (8, 6, 3), material="wood"),
        box("Pillar", (3, 2, 0), (4, 3, 3), solid=True, material="brick"),
        box("Alcove", (7, 4, 0), (10, 6, 2.5), reverb=(0.5, 0.4, 0.3)),
        box("Cellar", (6, 0, -2), (7, 1, 0), lighting=Lighting.INTERIOR),
        box("Awning", (-6, 8, 0), (-2, 10, 3), zone=Zone.SEMI_EXTERIOR, exposure=0.25),
        box("Vault", (12, 0, 0), (14, 2, 2)),
        box("Store", (0, 6, 0), (2, 8, 2), excluded=True),
    ]


def named(graph, **names):
    """Name apertures by their rooms' brushes: ``front=("Doorway", "Hall")``."""
    column = graph.portals.name.copy()
    joined = graph.room_brushes.name[graph.portal_rooms]
    for name, brushes in names.items():
        column[np.isin(joined, brushes).all(axis=1)] = name
    return replace(graph, portals=graph.portals.having(name=column))


def house():
    entities = Entities(
        doors=(Door("Front door", "front", (0.0, 1.5, 1.0), openness=0.25),),
        weather=(Weather("Rain", "rain.wav", -3.0), Weather("Thunder", direction=(0.0, 0.0, -1.0), loop=False)),
        sounds=(Sound("Fountain", (-4.0, 3.0, 1.0), "water.wav", -6.0),),
        surfaces=(Surface("wood", "WOOD", (0.11, 0.07, 0.06)),),
    )
    return replace(named(graph_of(*house_brushes()), front=("Doorway", "Hall")), entities=entities)
