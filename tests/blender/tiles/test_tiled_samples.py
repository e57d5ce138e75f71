"""Other people's Tiled maps, with independent answers. They are not part of the project, so this may be skipped."""

import json
from pathlib import Path

import bpy
import pytest

from support.tilemaps import closed_areas

SAMPLES = Path(__file__).parents[4] / "shared" / "tilemaps"
ANSWERS = SAMPLES / "expected.json"
EXPECTED = json.loads(ANSWERS.read_text()) if ANSWERS.exists() else {}


@pytest.mark.skipif(not EXPECTED, reason="the sample maps are not beside the checkout")
@pytest.mark.parametrize("name", EXPECTED)
def test_closed_rooms(scene, name):
    bpy.ops.hammerite.import_tiled(filepath=str(SAMPLES / name))
    tilemap, expected = bpy.context.active_object, EXPECTED[name]
    settings = tilemap.hammerite.tilemap
    settings.solid_tiles, settings.wall_tiles = False, expected["wall_tiles"]
    bpy.ops.hammerite.refresh_tile_rooms()
    assert settings.closed == expected["closed"]
    assert sorted(closed_areas(tilemap).values(), reverse=True) == expected["areas"]
