"""Which room each point sound is in, and those that nobody can hear."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups
from ..geometry.boxes import aabb_overlaps, grown, point_boxes
from ..geometry.polyhedra import depths, planes_of
from ..level.graph import Graph
from ..problems.diagnostics import Diagnostic
from .baked import SNAP


def sound_rooms(graph: Graph) -> Array:
    """Each point sound's room id. One that is just inside solid has the nearest room's, and a deeper one has 0."""
    points = np.array([sound.position for sound in graph.entities.sounds], float).reshape(-1, 3)
    rooms = graph.rooms_at(points)
    if len(buried := np.flatnonzero(rooms == 0)):
        sound, cell = aabb_overlaps(grown(point_boxes(points[buried]), SNAP), graph.cell_boxes)
        depth = depths(planes_of(graph.cells), cell, points[buried[sound]])
        best = best_of_groups(sound, depth)
        best = best[depth[best] >= -SNAP]
        rooms[buried[sound[best]]] = graph.rooms.id[graph.rooms.cells.owners[cell[best]]]
    return rooms


def sound_diagnostics(graph: Graph) -> list[Diagnostic]:
    """A warning for each point sound that is too deep in solid to count as being in a room."""
    if not (sounds := graph.entities.sounds):
        return []
    return [
        Diagnostic(
            "warning",
            "sound-in-solid",
            f'Sound "{sound.name}" is silent: it is in solid. Move it into a room',
            (sound.name,),
            sound.position,
        )
        for sound, room in zip(sounds, sound_rooms(graph), strict=True)
        if not room
    ]
