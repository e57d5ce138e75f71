"""A room's reverberation time: where it is measured, an estimate with no bake, and the settings that overrule it."""

from dataclasses import replace

import numpy as np

from ..arrays.indexing import Array, best_of_groups, sum_by
from ..geometry import polygons as poly
from ..level.doors import hang_doors
from ..level.entities import Entities
from ..level.graph import Graph
from ..steps import finish
from .bake.air import air_of
from .bake.materials import reflectances
from .bake.positions import EAR
from .bake.spaces import find_spaces
from .bands import AIR, SIXTY_DB, SPEED_OF_SOUND

_LISTENERS = 200
_R2_STEPS = 1.324717957244746 ** -np.arange(1.0, 3.0)
"""They fill two dimensions evenly."""


def ear_points(graph: Graph, row: int) -> Array:
    """Points at the height of an ear, spread evenly over a room's floors. Some may be above its ceiling."""
    walls = graph.rooms.walls[np.array([row])].values
    floors = walls.polygon[(walls.plane[:, 2] < -0.7) & ~graph.sky_materials[walls.material]]
    if not len(floors):
        return np.zeros((0, 3))
    first, second, third = floors.values[poly.fan_triangles(floors).T]
    ends, numbers = poly.norm(poly.cross(second - first, third - first)).cumsum(), np.arange(_LISTENERS) + 0.5
    own = ends.searchsorted(numbers / _LISTENERS * ends[-1])
    along, across = numbers[:, None] * _R2_STEPS[:, None, None] % 1
    points = first[own] + np.sqrt(along) * (second[own] - first[own] + across * (third[own] - second[own]))
    return points + np.array([0, 0, EAR])


def estimated_reverb(graph: Graph) -> Array:
    """(rooms, 3) seconds to fall by 60 dB, by Eyring's formula for the space that each room is part of."""
    if not len(graph.rooms):
        return np.zeros((0, 3))
    air = air_of(graph, hang_doors(replace(graph, entities=Entities())))
    spaces = finish(find_spaces(graph, air))
    reflecting = reflectances(graph)[air.walls.material] * poly.areas(air.walls.polygon)[:, None]
    reflected = sum_by(spaces.of_cell[air.walls.cell], reflecting, len(spaces.volume)) / spaces.surface[:, None]
    free_path = np.maximum(4 * spaces.volume / spaces.surface, 1e-9)
    times = SIXTY_DB / SPEED_OF_SOUND / (AIR - np.log(reflected.clip(1e-6, 1 - 1e-6)) / free_path[:, None])
    # A room that lies wholly in bigger ones has no air of its own.
    space = np.full(len(graph.rooms), -1)
    largest = best_of_groups(air.room, spaces.volume[spaces.of_cell])
    space[air.room[largest]] = spaces.of_cell[largest]
    if len(nested := np.flatnonzero(space < 0)):
        space[nested] = space[graph.room_rows(graph.rooms_at(graph.rooms.center[nested]))]
    return with_settings(graph, np.arange(len(graph.rooms)), times[space])


def with_settings(graph: Graph, rows: Array, times: Array) -> Array:
    """A brush's override wins. Passages and excluded rooms have no reverb of their own."""
    settings = graph.room_brushes[rows]
    return (
        np.where(settings.reverb > 0, settings.reverb, times * ~settings.passage[:, None]) * ~settings.excluded[:, None]
    )
