"""Makes the picture in docs/tile-rooms.md. Run it by path, with ``--screen 1400x900``."""

from pathlib import Path

import bpy

from harness.window import save_png
from support.tilemaps import add_map

PLAN = (
    "......................",
    ".###########..........",
    ".#....#....#...######.",
    ".#....2....#...#....#.",
    ".#....#....#####....#.",
    ".###2###2###...2....#.",
    ".#.........2...#....#.",
    ".#..#...#..#######2##.",
    ".#.........#..........",
    ".#..#...#..#...##..##.",
    ".#.........#...#....#.",
    ".#####2#####...######.",
    "......................",
)


def test_picture(window):
    bpy.context.preferences.system.viewport_aa = "8"
    settings = add_map(PLAN).hammerite.tilemap
    settings.show = True
    bpy.ops.hammerite.pick_tile(tile=1)
    yield from window.look((14, -7, 0), direction=(0, 0.45, -1), distance=29)
    yield from window.open_sidebar()
    yield from window.move(window.project(settings.cell_center(17, 9)))
    pixels, area = (yield from window.screenshot()), window.area
    save_png(
        pixels[area.y : area.y + area.height, area.x : area.x + area.width],
        Path(__file__).parents[3] / "docs/images/tile-rooms.png",
    )
