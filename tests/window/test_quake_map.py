import bpy

from support.quake import yard_and_hall


def test_a_dropped_map_is_imported_as_one_undo_step(window, tmp_path):
    (tmp_path / "yard.map").write_text(yard_and_hall())
    yield from window.move(window.center)
    with window.override():
        bpy.ops.ed.undo_push()
        bpy.ops.hammerite.import_map("INVOKE_DEFAULT", True, filepath=str(tmp_path / "yard.map"))
    yield 2
    yield from window.press("RET")
    yield from window.until(lambda: "gate Mesh" in bpy.data.objects and not window.window.modal_operators)
    yield 2
    yield from window.press("Z", ctrl=True)
    yield from window.until(lambda: not bpy.data.objects)
    assert "yard" not in bpy.data.collections
