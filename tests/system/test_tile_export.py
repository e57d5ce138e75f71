import json

RAISED_HUT = """
bpy.ops.hammerite.add_tilemap(size=(7, 7))
tiles = bpy.context.active_object.hammerite.tilemap
tiles.paint([(x, y) for x in range(1, 6) for y in range(1, 6) if x in (1, 5) or y in (1, 5)], 1)
tiles.paint([(1, 3)], 2)
bpy.ops.hammerite.raise_tilemap()
"""


def test_a_saved_plan_exports_its_tile_rooms_and_its_raised_level(blender, make_blend, tmp_path):
    blender(make_blend(RAISED_HUT), "-c", "hammerite", "export", "-o", tmp_path / "graph.json", "--strict")
    graph = json.loads((tmp_path / "graph.json").read_text())
    (tilemap,) = graph["tilemaps"]
    assert [(room["id"], room["area"], room["open"]) for room in tilemap["rooms"]] == [(1, 24, True), (2, 9, False)]
    assert sorted(round(room["volume"], 1) for room in graph["rooms"]) == [2.1, 27, 72]
    assert "door_1" in [portal["name"] for portal in graph["portals"]]
