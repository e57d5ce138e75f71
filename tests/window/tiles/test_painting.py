import bpy
import numpy as np

from support.tilemaps import HOUSE, add_map, closed_areas
from support.tiles import XML_TILESET, tmx, xml_layer


def settings():
    """Looked up each time, because undo replaces the object."""
    return bpy.data.objects["Tilemap"].hammerite.tilemap


def areas():
    return sorted(closed_areas(bpy.data.objects["Tilemap"]).values())


def start(window, rows, **options):
    add_map(rows, **options)
    bpy.ops.ed.undo_push()
    bpy.ops.hammerite.pick_tile(tile=1)
    yield from window.look(settings().cell_center(len(rows[0]) // 2, len(rows) // 2), distance=22)


def stroke(window, kind, first, last, **modifiers):
    bpy.context.window_manager.hammerite_tiles.stroke = kind
    yield from window.drag(
        *[window.project(settings().cell_center(*cell)) for cell in (first, last)], steps=2, **modifiers
    )


def test_each_stroke_is_one_step_that_can_be_undone(window):
    yield from start(window, [" " * 11] * 9)
    bpy.data.objects["Tilemap"].rotation_euler.z = 0.4
    yield from window.look((6, -2, 0), distance=22)
    heard = []
    cancel = settings().subscribe(lambda _: heard.append(areas()))
    yield from stroke(window, "RECTANGLE", (1, 1), (9, 7))
    yield from stroke(window, "LINE", (4, 1), (4, 7))
    split = closed_areas(bpy.data.objects["Tilemap"])
    yield from stroke(window, "DRAW", (5, 4), (8, 4))
    yield from stroke(window, "FILL", (2, 2), (2, 2))
    yield from stroke(window, "ERASE", (6, 4), (7, 4))
    yield from stroke(window, "LINE", (9, 2), (9, 3), ctrl=True)
    assert heard == [[35], [10, 20], [8, 8, 10], [8, 8], [18], []]
    for _ in range(4):
        yield from window.press("Z", ctrl=True)
    assert (closed_areas(bpy.data.objects["Tilemap"]), heard[-1]) == (split, [10, 20])
    yield from window.press("Z", ctrl=True, shift=True)
    assert areas() == [8, 8, 10]
    cancel()


def test_escape_drops_a_stroke_and_shift_samples_a_tile(window):
    yield from start(window, HOUSE, shape="HEX")
    before = settings().layers[0].tiles
    yield from window.move(window.project(settings().cell_center(3, 3)))
    window.send("LEFTMOUSE", "PRESS")
    yield from window.move(window.project(settings().cell_center(3, 4)))
    yield from window.press("ESC")
    window.send("LEFTMOUSE", "RELEASE")
    yield from window.click(window.project(settings().cell_center(5, 3)), shift=True)
    assert (settings().layers[0].tiles, bpy.context.window_manager.hammerite_tiles.tile) == (before, 2)


def test_a_dragged_collider_counts_where_it_is_dropped(window):
    add_map()
    settings().wall_layers = "Walls"
    bpy.ops.mesh.primitive_cube_add(size=1, location=settings().cell_center(3, 3), scale=(0.9, 3, 1))
    walls = bpy.data.collections.new("Walls")
    bpy.context.scene.collection.children.link(walls)
    walls.objects.link(bpy.context.active_object)
    yield from window.look(settings().cell_center(5, 3))
    before = closed_areas(bpy.data.objects["Tilemap"])
    for ending in ("ESC", "RET"):
        assert closed_areas(bpy.data.objects["Tilemap"]) == before
        yield from window.move(window.center)
        yield from window.press("G")
        yield from window.move(window.project(settings().cell_center(9, 3)))
        yield from window.press(ending)
        yield 0.15
    assert (sorted(before.values()), areas()) == ([3, 3, 6], [3, 9])


def test_walls_that_a_subscriber_paints_make_a_step_of_their_own(window):
    add_map()
    cancel = settings().subscribe(lambda _: settings().paint([(6, 3), (7, 3)], 1))
    settings().paint([(3, 2), (3, 3), (3, 4)], 1)
    yield from window.until(lambda: settings().closed == 4, seconds=5)
    cancel()


def test_raising_is_one_step_that_can_be_undone(window):
    add_map()
    bpy.ops.ed.undo_push()
    bpy.ops.hammerite.raise_tilemap("EXEC_DEFAULT", True)
    yield from window.press("Z", ctrl=True)
    assert bpy.data.objects.keys() == ["Tilemap"]
    yield from window.press("Z", ctrl=True, shift=True)
    raised = set(bpy.data.objects.keys())
    bpy.ops.hammerite.raise_tilemap()
    assert set(bpy.data.objects.keys()) == raised > {"Tilemap", "Door 1", "Door 2"}


def test_show_tints_only_closed_rooms_each_differently(window):
    yield from start(window, HOUSE)
    yield from window.open_sidebar()
    places = [settings().cell_center(*cell) for cell in ((0, 3), (3, 3), (6, 3))]
    plain = yield from window.screenshot()
    settings().show = True
    tinted = yield from window.screenshot()
    plain, tinted = (np.array([window.colour_at(pixels, place) for place in places]) for pixels in (plain, tinted))
    assert (np.abs(tinted - plain).max(axis=1) > 20).tolist() == [False, True, True]
    assert np.abs(tinted[1] - tinted[2]).max() > 20


def test_images_are_drawn_the_way_that_tiled_flips_them(window, tmp_path):
    pixels = np.full((32, 32, 4), (0, 0, 1, 1), np.float32)
    pixels[24:, 8:16] = (1, 0, 0, 1)  # The top right quarter of tile 0.
    pixels[:16, :16] = (1, 0, 1, 1)  # Tile 2, in the transparent colour.
    image = bpy.data.images.new("Stone", 32, 32)
    image.pixels.foreach_set(pixels.ravel())
    image.save(filepath=str(tmp_path / "stone.png"))
    layers = xml_layer([[1, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29, 1 | 1 << 29 | 1 << 31]]) + xml_layer([[3] * 5])
    (tmp_path / "map.tmx").write_text(tmx(layers, 5, 1, XML_TILESET.replace("<image", '<image trans="ff00ff"')))
    bpy.ops.hammerite.import_tiled(filepath=str(tmp_path / "map.tmx"))
    yield from window.look((2.5, -0.5, 0), distance=12, ortho=True)
    yield from window.open_sidebar()
    screen = yield from window.screenshot()
    quarters = {
        "top left": (0.25, -0.25),
        "top right": (0.75, -0.25),
        "bottom left": (0.25, -0.75),
        "bottom right": (0.75, -0.75),
    }
    red = [
        name
        for column in range(5)
        for name, (x, y) in quarters.items()
        if window.colour_at(screen, (column + x, y, 0))[0] > 200
    ]
    assert red == ["top right", "top left", "bottom right", "bottom left", "bottom right"]
