"""The picture in docs/tile-rooms.md, for scripts/pictures.py."""

import bpy

from harness.pictures import picture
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
    settings = add_map(PLAN).hammerite.tilemap
    settings.show = True
    bpy.ops.hammerite.pick_tile(tile=1)
    yield from window.look((14, -7, 0), direction=(0, 0.45, -1), distance=29)
    yield from window.open_sidebar()
    yield from window.move(window.project(settings.cell_center(17, 9)))
    yield from picture(window, "tile-rooms")
