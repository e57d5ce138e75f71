import sys

import bpy

from hammerite_addon.scene import properties


def test_tests_import_the_installed_extension():
    assert properties is sys.modules["bl_ext.user_default.hammerite.scene.properties"]
    assert properties.ObjectSettings.is_registered


def test_an_error_in_a_handler_is_caught(scene, swallowed):
    bpy.app.handlers.frame_change_post.append(lambda *_: 1 / 0)
    scene.frame_set(2)
    assert "ZeroDivisionError" in swallowed.pop()
