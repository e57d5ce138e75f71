"""Sounds that nobody can hear."""

import numpy as np

from ..arrays.indexing import flags
from ..geometry.boxes import aabb_overlaps, grown, point_boxes
from ..geometry.polyhedra import depths, planes_of
from ..level.graph import Graph
from ..problems.diagnostics import Diagnostic
from .baked import SNAP


def sound_diagnostics(graph: Graph) -> list[Diagnostic]:
    """A warning for each point sound that is too deep in solid to count as being in a room."""
    sounds = graph.entities.sounds
    if not sounds:
        return []
    points = np.array([sound.position for sound in sounds], float)
    sound, cell = aabb_overlaps(grown(point_boxes(points), SNAP), graph.cell_boxes)
    rooms = flags(sound[depths(planes_of(graph.cells), cell, points[sound]) >= -SNAP], len(sounds))
    return [
        Diagnostic(
            "warning",
            "sound-in-solid",
            f'Sound "{sound.name}" is silent: it is in solid. Move it into a room',
            (sound.name,),
            sound.position,
        )
        for sound, room in zip(sounds, rooms, strict=True)
        if not room
    ]
