"""What Blender is like with the extension on and unused, and after it is turned off."""

_SCRIPT = """
import addon_utils, bpy

def additions():
    handlers = {name: list(getattr(bpy.app.handlers, name)) for name in dir(bpy.app.handlers)
                if isinstance(getattr(bpy.app.handlers, name), list)}
    owners = [kind for kind in (bpy.types.Object, bpy.types.Scene, bpy.types.Material, bpy.types.WindowManager)
              if "hammerite" in kind.bl_rna.properties]
    return handlers, owners, [name for name in dir(bpy.types) if "hammerite" in name.lower()]

name, before = "bl_ext.user_default.hammerite", additions()
for _ in range(2):
    assert addon_utils.enable(name, default_set=True)
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.scene.frame_set(2)
    assert additions() != before
    assert not any(obj.is_property_set("hammerite") for obj in bpy.data.objects)
    addon_utils.disable(name, default_set=True)
    assert additions() == before
"""


def test_it_enables_without_adding_data_and_disables_cleanly(blender):
    done = blender("--factory-startup", "--python-exit-code", "1", "--python-expr", _SCRIPT)
    assert "Traceback" not in done.stdout + done.stderr
