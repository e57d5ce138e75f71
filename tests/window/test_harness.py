import bpy


def test_input_reaches_blender_and_the_screen_shows_the_result(window):
    bpy.ops.mesh.primitive_cube_add(location=(3, 2, 0))
    cube = bpy.context.object
    cube.color = (1, 0, 0, 1)
    cube.select_set(False)
    window.space.shading.light, window.space.shading.color_type = "FLAT", "OBJECT"
    yield from window.look((0, 0, 0), ortho=True)
    yield from window.click(window.project((3, 2, 1)))
    assert cube.select_get()

    yield from window.press("G")
    yield from window.type("x-6")
    yield from window.press("RET")
    assert tuple(cube.location) == (-3, 2, 0)

    pixels = yield from window.screenshot()
    red, green, _ = window.colour_at(pixels, (-3.5, 2.5, 1))
    assert red > green + 100
    red, green, _ = window.colour_at(pixels, (3.5, 2.5, 1))
    assert abs(red - green) < 20


def test_errors_in_drawing_timers_and_panels_are_caught(window, swallowed, capfd):
    def broken_header(header, context):
        raise KeyError

    handle = bpy.types.SpaceView3D.draw_handler_add(lambda: 1 / 0, (), "WINDOW", "POST_VIEW")
    bpy.types.VIEW3D_HT_header.append(broken_header)
    bpy.app.timers.register(lambda: [][0])
    yield from window.screenshot()
    bpy.types.SpaceView3D.draw_handler_remove(handle, "WINDOW")
    bpy.types.VIEW3D_HT_header.remove(broken_header)
    caught = "".join(swallowed) + capfd.readouterr().err
    swallowed.clear()
    assert [name for name in ("ZeroDivisionError", "IndexError", "KeyError") if name not in caught] == []
