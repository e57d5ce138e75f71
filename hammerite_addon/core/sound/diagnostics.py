"""Sounds that nobody can hear."""

import numpy as np

from ..level.graph import Graph
from ..problems.diagnostics import Diagnostic


def sound_diagnostics(graph: Graph) -> list[Diagnostic]:
    """A warning for each point sound that is in no room."""
    sounds = graph.entities.sounds
    rooms = graph.rooms_at(np.array([sound.position for sound in sounds])) if sounds else ()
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
