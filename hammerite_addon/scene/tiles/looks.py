"""What each tile looks like: part of an image, or failing that a colour."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Image, Object

from ...core.arrays.indexing import Array
from ...core.problems.errors import HammeriteError
from ...core.tiles.numbers import Spans
from ...core.tiles.sprites import hues
from ...core.tiles.tilemap import listed, sheet_tiles
from .storage import listed_tiles

_ROLE_COLOURS = {"wall_tiles": (0.55, 0.36, 0.22), "solid": (0.29, 0.33, 0.47), "door_tiles": (0.9, 0.55, 0.15)}
"""A later role shows over an earlier one."""


@dataclass(frozen=True)
class Frame:
    """A tile's part of an image."""

    image: Image
    box: tuple[int, int, int, int]
    """Left, top, width and height in pixels."""
    offset: tuple[int, int]
    transparent: tuple[int, ...]
    """The red, green and blue bytes of a colour that is not drawn; empty for none."""


def frames(tilemap: Object, numbers: list[int]) -> dict[int, Frame]:
    """The frames of those of these tiles that have an image."""
    found = {}
    for tileset in tilemap.hammerite.tilemap.tilesets:
        first, count, margin, spacing = tileset.first, tileset.count, tileset.margin, tileset.spacing
        own = [number - first for number in numbers if first <= number < first + count]
        if not own:
            continue
        key = tuple(bytes.fromhex(tileset.transparent)) if re.fullmatch("[0-9a-fA-F]{6}", tileset.transparent) else ()
        image, (width, height), offset = tileset.image, tileset.tile_size[:], tileset.offset[:]
        sheet = image.size[:] if image else (0, 0)
        columns, rows = sheet_tiles(sheet[0], width, margin, spacing), sheet_tiles(sheet[1], height, margin, spacing)
        pictures = {picture.index: picture for picture in tileset.pictures if picture.image}
        for index in own:
            if (picture := pictures.get(index)) and all(whole := picture.image.size[:]):
                left, top, *size = picture.box
                found[first + index] = Frame(
                    picture.image, (left, top, size[0] or whole[0], size[1] or whole[1]), offset, key
                )
            elif index < columns * rows:
                left, top = margin + index % columns * (width + spacing), margin + index // columns * (height + spacing)
                found[first + index] = Frame(image, (left, top, width, height), offset, key)
    return found


def plain_colours(tilemap: Object, numbers: Array) -> Array:
    """sRGB colours that tell floors, walls and doors apart at a glance, and tiles of one kind from each other."""
    colours = np.full((len(numbers), 3), 0.68)
    for setting, colour in _ROLE_COLOURS.items():
        colours[listed(tiles_or_none(tilemap, setting), numbers + 1)] = colour
    return colours * (0.85 + 0.25 * hues(numbers))


def thumbnails(tilemap: Object, numbers: list[int], size: int) -> Array:
    """(tiles, size, size, 4) pixels, from the bottom row up."""
    pictures = np.ones((len(numbers), size, size, 4), np.float32)
    pictures[..., :3] = plain_colours(tilemap, np.array(numbers, np.int64))[:, None, None]
    sheets: dict[Image, Array] = {}
    for number, frame in frames(tilemap, numbers).items():
        if frame.image not in sheets:
            sheets[frame.image] = np.empty((*frame.image.size[:][::-1], frame.image.channels), np.float32)
            frame.image.pixels.foreach_get(sheets[frame.image].ravel())
        left, top, width, height = frame.box
        steps = (np.arange(size) + 0.5) / size
        rows, columns = (top + steps[::-1] * height).astype(int), (left + steps * width).astype(int)
        picture = sheets[frame.image][::-1].take(rows, 0, mode="clip").take(columns, 1, mode="clip")
        if picture.shape[2] == 4:
            clear = (np.rint(picture[..., :3] * 255) == (frame.transparent or -1)).all(axis=2)
            pictures[numbers.index(number)] = picture * ((picture[..., 3] > 0) & ~clear)[..., None]
    return pictures


def tiles_or_none(tilemap: Object, setting: str) -> Spans:
    """For drawing, which goes on while a list has a mistake in it."""
    try:
        return listed_tiles(tilemap, setting)
    except HammeriteError:
        return ()


def look_of(tilemap: Object) -> tuple[Any, ...]:
    """Changes whenever any tile's frame or colour may have."""
    settings = tilemap.hammerite.tilemap
    tilesets = [
        (
            (tileset.first, tileset.count, tileset.margin, tileset.spacing, tileset.transparent),
            (tileset.tile_size[:], tileset.offset[:], len(tileset.pictures)),
            tileset.image and (tileset.image.name_full, tileset.image.session_uid, tileset.image.size[:]),
        )
        for tileset in settings.tilesets
    ]
    return settings.cell_pixels[:], tuple(tilesets), *[getattr(settings, setting) for setting in _ROLE_COLOURS]
