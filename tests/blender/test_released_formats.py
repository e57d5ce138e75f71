"""What a release has written must open whole for ever. Never make these fixtures again: add others beside them.

Format 1 is the example level with a raised tilemap, a cut doorway and a waiting name, as Blender 4.3 saved it.
Format 2 is the same with a room in blocks and a door with a leaf, from ``scripts/make_fixture.py``.
"""

import json
from pathlib import Path

import bpy
import pytest

from hammerite_addon.core.carve import CARVE_VERSION, validate
from hammerite_addon.core.formats.graph.reading import read_graph
from hammerite_addon.core.level.frames import frames
from hammerite_addon.scene.names import all_names, forget_name
from hammerite_addon.scene.record.entries import record_of
from hammerite_addon.scene.storage.builds import current_build
from support.brushes import add_box
from support.scenes import add_instance, graph, rebuilt, reopen

FIXTURES = sorted((Path(__file__).parents[1] / "fixtures").glob("format-*"))
pytestmark = [
    pytest.mark.parametrize("folder", FIXTURES, ids=lambda folder: folder.name),
    pytest.mark.skipif(bpy.app.version < (4, 3), reason="Blender 4.3 saved the fixtures"),
]


def identities(graph):
    rooms = zip(graph.room_brushes.name, graph.rooms.volume.round(2), graph.zone, graph.reaches_sky, strict=True)
    portals = zip(graph.portals.name, map(set, graph.portals.rooms.tolist()), graph.portals.area.round(2), strict=True)
    return dict(zip(graph.rooms.id, rooms, strict=True)), dict(zip(graph.portals.id, portals, strict=True))


def places(graph):
    """Each name, and the middle of its opening."""
    centers = frames(graph).center.round(2).tolist()
    return {name: center for name, center in zip(graph.openings.name, centers, strict=True) if name}


def test_the_stored_graph_opens_and_outlasts_a_carve(folder):
    exported = identities(read_graph(folder / "market.json").graph)
    bpy.ops.wm.open_mainfile(filepath=str(folder / "market.blend"))
    assert identities(graph()) == exported
    assert {"hall door", "shed", "door_1", "bricked up"} <= set(all_names(bpy.context.scene))
    bpy.data.objects["Vault"].location.z -= 1
    assert identities(rebuilt()) == exported


def test_what_is_stored_is_built_on_if_todays_carve_made_it(folder):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "market.blend"))
    stored = current_build(bpy.context.scene).carving
    bpy.data.objects["Vault"].location.z -= 1
    rebuilt()
    carving = current_build(bpy.context.scene).carving
    validate(carving)
    kept = set(stored.level.seams.revision) & set(carving.level.seams.revision)
    assert bool(kept) == (stored.version == CARVE_VERSION)


def test_names_move_to_their_brushes_when_the_file_opens(folder):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "market.blend"))

    before = places(graph()), all_names(bpy.context.scene)
    bpy.data.texts.remove(record_of(bpy.context.scene))
    assert (places(rebuilt()), all_names(bpy.context.scene)) == before


def bring_brushes(path, way):
    with bpy.data.libraries.load(str(path), link=way != "append") as (_, loaded):
        loaded.collections = ["Brushes"]
    (brushes,) = loaded.collections
    if way == "instance":
        add_instance(brushes, (0, 0, 0))
    elif way == "override":
        brushes.override_hierarchy_create(bpy.context.scene, bpy.context.view_layer)
    else:
        bpy.context.scene.collection.children.link(brushes)


@pytest.mark.parametrize("way", ["append", "link", "instance", "override", "made local"])
def test_brushes_bring_their_names_from_a_file_that_was_never_saved_again(scene, folder, way, tmp_path):
    saved = places(read_graph(folder / "market.json").graph)
    add_box("Hall", (90, 0, 0), (92, 2, 2))  # so that Blender renames the one that is appended
    bring_brushes(folder / "market.blend", way)
    if way == "made local":
        rebuilt()
        bpy.ops.object.make_local(type="ALL")
    before = len(bpy.data.scenes), len(bpy.data.libraries)
    found = places(rebuilt())
    assert {"hall door", "cellar door", "market arch", "well"} <= found.keys()
    assert found == {name: saved[name] for name in found}
    assert (len(bpy.data.scenes), len(bpy.data.libraries), len(bpy.data.texts)) == (*before, 1)
    assert graph().diagnostics == ()
    forget_name(bpy.context, "well")
    reopen(tmp_path / "town.blend")
    assert places(rebuilt()).keys() == found.keys() - {"well"}


def test_moving_any_room_away_and_back_changes_no_id_or_name(folder):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "market.blend"))
    before = identities(graph())
    for name, axis in (("Hall", 0), ("Hall", 1), ("Hall Doorway", 2), ("Courtyard", 1)):
        for step in (3, -3):
            bpy.data.objects[name].location[axis] += step
            now = identities(rebuilt())
        assert now == before


def test_entities_materials_and_tiles_export_as_they_did(folder, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "market.blend"))
    bpy.ops.hammerite.export_audio_graph(filepath=str(tmp_path / "market.json"))
    then, now = (json.loads((each / "market.json").read_bytes(), parse_float=_rounded) for each in (folder, tmp_path))
    for topic in ("doors", "weather", "sounds", "materials", "tilemaps"):
        assert then[topic]
        assert [{key: new[key] for key in old} for old, new in zip(then[topic], now[topic], strict=True)] == then[topic]


def _rounded(number):
    return round(float(number), 3)
