"""Small pictures of tiles for the palette's buttons."""

from typing import Any

import bpy.utils.previews
from bpy.types import Object

from ...scene.session import session
from ...scene.tiles.looks import look_of, thumbnails

_SIZE = 32
_PAGES_KEPT = 16


class _Pages(dict[tuple[Any, ...], Any]):
    """Collections of previews, oldest first, by the tiles and their look."""

    def close(self) -> None:
        for page in self.values():
            bpy.utils.previews.remove(page)


def icons_of(tilemap: Object, tiles: range) -> list[int]:
    pages, key = session.of_file(_Pages), (tiles, look_of(tilemap))
    if key not in pages:
        if len(pages) >= _PAGES_KEPT:
            bpy.utils.previews.remove(pages.pop(next(iter(pages))))
        page = pages[key] = bpy.utils.previews.new()
        for tile, pixels in zip(tiles, thumbnails(tilemap, list(tiles), _SIZE), strict=True):
            preview = page.new(str(tile))
            preview.icon_size = preview.image_size = (_SIZE, _SIZE)
            preview.icon_pixels_float.foreach_set(pixels.ravel())
            preview.image_pixels_float.foreach_set(pixels.ravel())
    return [preview.icon_id for preview in pages[key].values()]
