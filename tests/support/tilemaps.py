"""Tilemap objects for tests inside Blender."""

import bpy
import numpy as np

from support.tiles import drawn

HOUSE = (
    "...........",
    ".#########.",
    ".#...#..##.",
    ".2...2..##.",
    ".#...#..##.",
    ".#########.",
    "...........",
)
"""A yard, a hall of 9 cells and a room of 6, with a door into each."""


def add_map(rows=HOUSE, **options):
    """A new, active tilemap painted from a drawing, in which ``#`` is a wall and ``2`` a door."""
    tiles = drawn(*rows)
    bpy.ops.hammerite.add_tilemap(size=tiles.shape[::-1], **options)
    tilemap = bpy.context.active_object
    for value in np.unique(tiles[tiles > 0]).tolist():
        tilemap.hammerite.tilemap.paint(np.argwhere(tiles == value)[:, ::-1], value - 1)
    end_step()
    return tilemap


def end_step():
    bpy.context.view_layer.update()


def closed_areas(tilemap):
    """By room id."""
    return {room.id: room.area for room in tilemap.hammerite.tilemap.rooms() if not room.open}
