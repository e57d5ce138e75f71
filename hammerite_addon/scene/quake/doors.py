"""Making a map's doors move as they do in the game."""

import numpy as np
from bpy.types import Context, Object

from ...core.quake.doors import Motion
from ..doors.adding import hang_mesh
from ..units import metres_per_unit


def give_leaf(context: Context, mesh: Object, motion: Motion) -> None:
    """A mesh that is a door becomes the leaf of a door, which takes over its name, its opening and its keys."""
    name, opening, scale = mesh.name, mesh.hammerite.door.portal, metres_per_unit(context.scene)
    mesh.hammerite.kind, mesh.name = "NONE", f"{name} Mesh"
    slide, hinge = (np.divide(vector, scale).tolist() for vector in (motion.slide, motion.hinge))
    door = hang_mesh(context, mesh, slide, motion.turn, hinge)
    door.name, door.hammerite.door.portal, door.hammerite.door.openness = name, opening, float(motion.starts_open)
    for key, value in mesh.items():
        if isinstance(value, str):
            door[key] = value
