import bpy
import numpy as np

from support.tilemaps import add_map, closed_areas
from support.tiles import drawn, tmx, xml_layer


def test_a_dropped_map_without_walls_offers_its_layers(window, tmp_path):
    layers = xml_layer(drawn(*["..."] * 3), name="Ground") + xml_layer(drawn("...", ". .", "..."), name="Stone")
    (tmp_path / "map.tmx").write_text(tmx(layers))
    yield from window.move(window.center)
    with window.override():
        bpy.ops.hammerite.import_tiled("INVOKE_DEFAULT", filepath=str(tmp_path / "map.tmx"))
    yield 3
    yield from window.press("RET")
    yield from window.until(lambda: bpy.context.window_manager.operators)
    done = bpy.context.window_manager.operators[-1]
    assert [layer.name for layer in done.layers] == ["Ground", "Stone"]
    done.layers["Stone"].walls = True
    with window.override():
        bpy.ops.ed.undo_redo()
    yield 2
    assert list(closed_areas(bpy.context.view_layer.objects.active).values()) == [1]


def test_a_raised_map_does_not_flicker_through_its_floors(window):
    tilemap = add_map(("#######", *["#     #"] * 5, "#######"))
    tilemap.data.materials.append(bpy.data.materials.new("Red"))
    tilemap.data.materials[0].diffuse_color = (1, 0, 0, 1)
    bpy.ops.hammerite.raise_tilemap()
    window.space.overlay.show_overlays = False
    yield from window.look((3.5, -3.5, 0), direction=(0.05, 0.1, -1), distance=14)
    screen = yield from window.screenshot()
    floor = np.array([window.colour_at(screen, (x, -y, 0)) for x in np.arange(2, 5, 0.2) for y in np.arange(2, 5, 0.2)])
    assert (floor[:, 0].astype(int) - floor[:, 1] < 50).all()
