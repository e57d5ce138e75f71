import json

import bpy
import pytest

from support.house_scene import add_house


@pytest.mark.parametrize(
    ("entry", "written"), [("Audio Graph", ["house.json"]), ("Hammerite Level", ["house.graph.json", "house.glb"])]
)
def test_the_export_menu_opens_the_file_browser_and_writes_the_files(window, tmp_path, entry, written):
    add_house()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "house.blend"))
    bpy.context.preferences.view.filebrowser_display_type = "SCREEN"
    yield from window.move(window.center)
    bpy.ops.wm.search_single_menu("INVOKE_DEFAULT", menu_idname="TOPBAR_MT_file_export", initial_query=entry)
    yield
    yield from window.press("RET")
    yield 0.3
    yield from window.move((600, 400))
    yield from window.press("RET")
    yield from window.until((tmp_path / written[-1]).exists)
    assert len(json.loads((tmp_path / written[0]).read_bytes())["rooms"]) == 3
