"""How long each room rings."""

import numpy as np

from ..arrays.indexing import Array
from ..level.graph import Graph
from .bands import AIR, SPEED_OF_SOUND
from .gates import find_gates
from .spaces import find_spaces

_SIXTY_DB = np.log(1e6)


def reverb_times(graph: Graph) -> Array:
    """(rooms, 3) seconds to fall by 60 dB, by Eyring's formula. Zeros for a passage and for an excluded room."""
    spaces = find_spaces(graph, find_gates(graph))
    reflected = (1 - spaces.absorption) * (spaces.wall_area / spaces.area)[:, None]
    loss_per_metre = AIR - np.log(np.maximum(reflected, 1e-6)) / np.maximum(spaces.free_path, 1e-9)[:, None]
    times = (_SIXTY_DB / (SPEED_OF_SOUND * loss_per_metre))[spaces.of_room]
    settings = graph.room_brushes
    times[settings.passage] = 0
    times = np.where(settings.reverb > 0, settings.reverb, times)
    times[settings.excluded] = 0
    return times
