"""Tile rooms for the exported graph."""

import numpy as np
from bpy.types import Context

from ...core.tiles.summary import TilemapSummary, summarise
from ..units import metres_per_unit
from .placement import world_matrix
from .rooms import refresh
from .tilemaps import is_tilemap


def tilemap_rooms(context: Context) -> list[TilemapSummary]:
    """The up-to-date rooms of each tilemap in the view layer, by name. Settings that cannot be read are an error."""
    to_metres = np.diag([metres_per_unit(context.scene)] * 3 + [1])
    summaries = []
    for tilemap in sorted(filter(is_tilemap, context.view_layer.objects), key=lambda obj: obj.name_full):
        rooms = refresh(context, tilemap)
        matrix = to_metres @ np.array(world_matrix(tilemap))
        summaries.append(summarise(tilemap.name, matrix, rooms, tilemap.hammerite.tilemap.problem))
    return summaries
