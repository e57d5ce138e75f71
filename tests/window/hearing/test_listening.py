import bpy
import numpy as np
import pytest

from hammerite_addon.core.plan.palette import WEATHER_RAMP
from hammerite_addon.scene.sound.acoustics import acoustics_of
from hammerite_addon.scene.storage.builds import current_graph
from hammerite_addon.ui.sound.readout import current_readout
from hammerite_addon.ui.views import baking, jobs
from support.hearing import add_ears, add_entity, add_rain, add_street_and_cellar
from support.scenes import select_only

MINT, YELLOW = (140, 255, 217), (255, 230, 64)


@pytest.fixture
def scene(window, tmp_path):
    add_rain(tmp_path)
    add_street_and_cellar()
    return bpy.context.scene


def shows(window, pixels, point, colour):
    x, y = (round(part) for part in window.project(point))
    return (np.abs(pixels[y - 4 : y + 5, x - 4 : x + 5] - np.array(colour)).max(axis=2) < 12).any()


def settled(window):
    """The readout, once it has caught up with the scene."""
    yield 0.1
    yield from window.until(lambda: current_readout(bpy.context) and not baking.progress(), 60)
    return current_readout(bpy.context)


def test_arrivals_and_the_path_of_a_selected_sound_are_drawn(window, scene):
    add_ears((6, -2, 1.5))
    bell = add_entity("Bell", "SOUND", (-3, 6, 1.5))
    yield from window.look((1, 1, 0), distance=20, ortho=True)
    readout = yield from settled(window)
    ((_, rain),) = readout.heard
    assert readout.opening_of(rain.arrivals[0].portal) == "Doorway"
    on_ray, on_path = np.mean([rain.arrivals[0].position, (6, -2, 1.5)], axis=0), (-1.5, 3.25, 1.5)
    pixels = yield from window.screenshot()
    assert shows(window, pixels, on_ray, MINT)
    assert not shows(window, pixels, on_path, YELLOW)
    select_only(bell)
    yield from settled(window)
    assert shows(window, (yield from window.screenshot()), on_path, YELLOW)
    scene.hammerite.hearing.show = False
    assert not shows(window, (yield from window.screenshot()), on_path, YELLOW)


def test_the_weather_overlay_follows_doors_and_zones(window, scene):
    def colours():
        yield 0.3
        yield from window.until(lambda: not any(job.task for job in jobs.all_jobs()), 60)
        pixels = yield from window.screenshot()
        return [window.colour_at(pixels, point) for point in ((-3, 4, 1.5), (2, -2, 1.5))]

    door = add_entity("Door", "DOOR", (0.15, 0, 1), openness=1)
    scene.hammerite.view.overlay, scene.hammerite.view.opacity = "WEATHER", 1
    yield from window.look((1, 0, 0), distance=20, ortho=True)
    street, hall = yield from colours()
    assert street == pytest.approx(np.multiply(WEATHER_RAMP[0][1], 255), abs=4)
    assert hall[1] < street[1] - 30
    door.hammerite.door.openness = 0
    assert (yield from colours())[1][1] < hall[1] - 30
    scene.objects["Hall"].hammerite.zone = "EXTERIOR"
    assert (yield from colours())[1] == pytest.approx(street, abs=4)


def test_a_draft_answers_first_and_baking_stops_when_nothing_shows_it(window, scene):
    add_ears((6, -2, 1.5))
    yield from window.until(lambda: current_readout(bpy.context))
    ((_, rough),) = current_readout(bpy.context).heard
    assert baking.progress().text.startswith("Refining")
    scene.hammerite.hearing.show = False
    yield from window.until(lambda: not baking.progress())
    assert not acoustics_of(current_graph(scene)).baker.has_transport
    scene.hammerite.hearing.show = True
    ((_, fine),) = (yield from settled(window)).heard
    assert 0 < abs(fine.level_db - rough.level_db) < 2


def test_esc_stops_a_walk_and_keeps_the_earlier_file(window, scene, tmp_path):
    def is_rendering():
        return any(each.bl_idname == "HAMMERITE_OT_render_walk" for each in window.window.modal_operators)

    add_ears((6, -2, 1.5))
    scene.frame_end, path = 50_000, tmp_path / "walk.wav"
    path.write_bytes(b"earlier")
    bpy.context.preferences.view.filebrowser_display_type = "SCREEN"
    bpy.ops.hammerite.render_walk("INVOKE_DEFAULT", filepath=str(path), check_existing=False)
    yield 0.3
    yield from window.move((600, 400))
    yield from window.press("RET")
    yield from window.until(lambda: scene.frame_current > 1)
    assert is_rendering()
    yield from window.press("ESC")
    assert (is_rendering(), scene.frame_current, path.read_bytes()) == (False, 1, b"earlier")


def test_the_view_listens_when_there_is_no_listener(window, scene):
    yield from window.open_sidebar()
    for place, room in (((-3, 0, 1.5), "Street"), ((4, 0, -1.5), "Cellar")):
        yield from window.look(place, (0, 1, 0), distance=1)
        readout = yield from settled(window)
        assert readout.graph.room_brushes.name[readout.room] == room
    yield from window.look((0, 0, 50))
    assert (yield from settled(window)).room is None


def test_a_linked_sun_keeps_up_with_a_prop_that_leaves_an_unlit_room(window, scene):
    scene.hammerite.live, scene.objects["Cellar"].hammerite.lighting = False, "INTERIOR"
    bpy.ops.mesh.primitive_cube_add(size=1, location=(4, 0, -2))
    crate = bpy.context.object
    bpy.ops.hammerite.add_sun()
    yield 0.5  # so that only the rebuild is left to prompt it
    bpy.ops.hammerite.rebuild_audio_graph()
    receivers = scene.objects["Sun"].light_linking.receiver_collection
    yield from window.until(lambda: crate.name in receivers.all_objects)
    crate.location.z = 1
    yield from window.until(lambda: crate.name not in receivers.all_objects)


def test_the_panels_draw_with_problems_and_after_undo(window, scene):
    """The harness fails a test for any error in a panel."""
    add_ears((6, -2, 1.5))
    bpy.ops.object.light_add(type="SUN")
    bpy.ops.ed.undo_push()
    entities = [
        add_entity("Door", "DOOR", (0.15, 0, 1)),
        add_entity("Lost", "DOOR", portal="gone"),
        add_entity("Thunder", "WEATHER", direction=(0, 0, -1)),
        add_entity("Buried", "SOUND", (30, 0, 0), sound_file="gone.wav"),
    ]
    bpy.ops.ed.undo_push()
    yield from window.open_sidebar()
    for obj in entities:
        select_only(obj)
        yield from settled(window)
    assert bpy.types.HAMMERITE_PT_daylight.poll(bpy.context)
    assert len((yield from settled(window)).heard) == 3
    yield from window.press("Z", ctrl=True)
    assert len((yield from settled(window)).heard) == 1
