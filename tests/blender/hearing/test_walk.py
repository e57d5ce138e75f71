import runpy
from math import dist
from pathlib import Path

import bpy
import numpy as np
import pytest

from hammerite_addon.api import Level
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.sound.render.wav import write_wav
from hammerite_addon.core.sound.reverb import estimated_reverb
from hammerite_addon.scene.rebuild import rebuild
from hammerite_addon.scene.sound.audaspace import aud
from hammerite_addon.scene.sound.daylight import is_linked
from hammerite_addon.scene.sound.walk import render_walk
from hammerite_addon.scene.storage.generated import generated_objects
from support.hearing import add_ears, add_entity, add_rain, add_street_and_cellar
from support.samples import level, read_stereo, tones

STREET, HALL, CELLAR = (-3, 0, 1.5), (2, 0, 1.5), (3, -2, -1.5)
DOWN_TO_THE_CELLAR = STREET, STREET, HALL, HALL, (6.7, 1.5, 1.5), (6.7, 1.5, -1.5), CELLAR


@pytest.fixture
def rain(scene, tmp_path):
    return add_rain(tmp_path)


@pytest.fixture
def render(tmp_path):
    def render():
        assert bpy.ops.hammerite.render_walk(filepath=str(tmp_path / "walk.wav")) == {"FINISHED"}
        return read_stereo(tmp_path / "walk.wav")

    return render


def second(samples, index):
    return samples[48000 * index : 48000 * (index + 1)]


def test_from_street_to_cellar_it_gets_quieter_and_duller(scene, rain, render, tmp_path):
    add_street_and_cellar()
    add_ears(*DOWN_TO_THE_CELLAR)
    scene.frame_set(5)
    samples = render()
    assert (len(samples), scene.frame_current) == (7 * 48000, 5)
    street, hall, cellar = (second(samples, index) for index in (0, 2, 6))
    assert np.abs(street - read_stereo(tmp_path / "rain.wav")).max() < 1e-3
    loudness = [level(part).mean() for part in (street, hall, cellar)]
    brightness = [(level(part, 8000) - level(part, 0, 800)).mean() for part in (street, hall, cellar)]
    assert (np.diff(loudness) < -6).all()
    assert (np.diff(brightness) < -1).all()
    left, right = level(hall)
    assert left > right + 3


def test_a_walk_has_no_clicks_even_when_a_door_slams(rain, render, tmp_path):
    """Any click shows as sound far above a pure tone."""
    write_wav(tmp_path / "rain.wav", [tones(200, rate=44100, size=0.5)], 44100, 1)
    add_street_and_cellar()
    add_ears(*DOWN_TO_THE_CELLAR)
    door = add_entity("Door", "DOOR", (0.15, 0, 1)).hammerite.door
    for frame, door.openness in ((60, 1), (61, 0)):
        door.keyframe_insert("openness", frame=frame)
    samples = render()
    assert np.abs(np.diff(samples, 3, axis=0)).max() < 3e-4
    assert (level(samples[98000:116000]) - level(samples[122000:140000]) > 12).all()


def test_disabled_objects_still_follow_their_animation(rain, render):
    add_street_and_cellar()
    listener, door = add_ears(STREET, HALL, HALL), add_entity("Door", "DOOR", (0.15, 0, 1))
    for frame, door.hammerite.door.openness in ((30, 1), (40, 0)):
        door.hammerite.door.keyframe_insert("openness", frame=frame)
    expected = render()
    listener.hide_viewport = door.hide_viewport = True
    assert np.array_equal(render(), expected)
    assert listener.hide_viewport


def test_a_level_in_other_units_sounds_the_same(scene, rain, render):
    add_street_and_cellar()
    add_entity("Bell", "SOUND", (-2, 3, 1.5), sound_file="rain.wav")
    add_ears(HALL)
    expected = level(render())
    for obj in set(scene.objects) - set(generated_objects(scene)):
        obj.location, obj.scale = obj.location * 100, obj.scale * 100
    scene.unit_settings.scale_length = 0.01
    assert level(render()) == pytest.approx(expected, abs=0.05)


def test_a_material_changes_the_reverb_and_the_weather_without_a_carve(scene, rain, render):
    add_street_and_cellar()
    add_ears((7, -2, 1.5))
    walls = bpy.data.materials.new("walls")
    scene.objects["Hall"].data.materials.append(walls)
    walls.hammerite.preset = "CONCRETE"
    bare, loud = rebuild(bpy.context), level(render())
    walls.hammerite.preset, walls.hammerite.absorption = "CUSTOM", (0.7, 0.7, 0.7)
    padded, hall = rebuild(bpy.context), bare.room_brushes.name == "Hall"
    assert padded.rooms is bare.rooms
    assert (estimated_reverb(padded)[hall] < estimated_reverb(bare)[hall] / 4).all()
    assert (level(render()) < loud - 6).all()


def test_without_a_graph_weather_is_40_db_down(rain, tmp_path):
    add_ears(STREET)
    assert "no audio graph" in render_walk(bpy.context, tmp_path / "walk.wav")[0]
    drop = level(read_stereo(tmp_path / "walk.wav")) - level(read_stereo(tmp_path / "rain.wav"))
    assert drop == pytest.approx(-40, abs=0.1)


def test_a_sound_is_heard_from_its_side_once_unless_it_loops(rain, render):
    rain.hammerite.weather.autoplay = False
    add_street_and_cellar()
    add_entity("Bell", "SOUND", (3.5, 0, 1.5), sound_file="rain.wav", loop=False)
    add_ears(HALL, HALL, HALL)
    samples = render()
    left, right = level(second(samples, 0))
    assert right > left + 1
    assert level(samples[50400:55200]).mean() > level(samples[62400:67200]).mean() + 6 > -80, "the tail dies away"
    assert level(second(samples, 2)).max() < -75


def test_a_click_round_a_corner_has_the_delay_the_level_and_the_decay_of_the_model(rain, render, tmp_path):
    rain.hammerite.weather.autoplay = False
    add_street_and_cellar()
    write_wav(tmp_path / "click.wav", [np.full((1, 1), 0.9)], 48000, 1)
    add_entity("Click", "SOUND", (-2, 9, 1.5), sound_file="click.wav", loop=False, volume=24)
    add_ears(HALL, HALL)
    samples, model = render(), Level(rebuild(bpy.context))
    heard = model.sound_at(HALL, "Click")
    assert heard.distance > dist((-2, 9, 1.5), HALL) + 0.5
    assert np.abs(samples).max(axis=1).argmax() / 48000 == pytest.approx(heard.delay, abs=5e-4)
    hertz = np.fft.rfftfreq(len(samples), 1 / 48000)[:, None]
    middle = (hertz > 1200) & (hertz < 6000)
    left = (np.fft.irfft(np.fft.rfft(samples, axis=0) * middle, axis=0) ** 2).mean(axis=1)[::-1].cumsum()[::-1]
    assert 10 * np.log10(left[0] / 0.9**2 / middle.mean()) == pytest.approx(heard.bands_db[1], abs=1.5)
    early, late = (-left).searchsorted(-left[0] * np.array([10**-1, 10**-3])) / 48000
    assert 3 * (late - early) == pytest.approx(model.reverb_at(HALL)[1], rel=0.15)


def test_a_sound_behind_or_above_has_another_colour_than_one_in_front(rain, render):
    def colour(place):
        bell.location = place
        samples = render()
        return [(level(samples, *band) - level(samples, 2000, 2500)).mean() for band in ((3500, 4500), (7500, 8500))]

    rain.hammerite.weather.autoplay = False
    add_street_and_cellar()
    bell = add_entity("Bell", "SOUND", sound_file="rain.wav")
    add_ears(STREET)
    front, behind, above = np.array([colour(np.add(STREET, way)) for way in ((0, 1, 0), (0, -1, 0), (0, 0, 1))])
    assert behind[0] < front[0] - 2.5
    assert above[1] > front[1] + 3


def test_other_formats_need_aud_and_a_failure_leaves_the_earlier_file(rain, render, tmp_path):
    add_ears(STREET)
    before = render()
    rain.hammerite.weather.sound_file = "rain.flac"
    (tmp_path / "rain.flac").write_bytes(b"not sound at all")
    with pytest.raises(HammeriteError, match=r"rain\.flac is not a"):
        render_walk(bpy.context, tmp_path / "walk.wav")
    assert np.array_equal(read_stereo(tmp_path / "walk.wav"), before)
    if aud is not None:
        formats = aud.FORMAT_S16, aud.CONTAINER_FLAC, aud.CODEC_FLAC
        aud.Sound(str(tmp_path / "rain.wav")).write(str(tmp_path / "rain.flac"), 48000, 2, *formats)
        assert level(render()) == pytest.approx(level(before), abs=0.1)


def test_a_walk_that_cannot_be_made_says_why(scene, rain, tmp_path):
    def refused(cause, name="walk.wav"):
        with pytest.raises(HammeriteError, match=cause):
            render_walk(bpy.context, tmp_path / name)

    refused("no listener and no camera")
    add_ears(STREET)
    refused("would replace rain.wav", "rain.wav")
    rain.hammerite.weather.sound_file = "hail.wav"
    refused('nothing to play. The sound file "hail.wav" is missing')
    scene.frame_end = 100_000
    refused("may last an hour")


def test_entities_reach_the_graph_with_their_warnings(scene, rain, tmp_path):
    add_street_and_cellar()
    add_entity("Wind", "WEATHER")
    add_entity("Drip", "SOUND", (3, 0, 1), sound_file="cave\\drip.wav")
    add_entity("Buried", "SOUND", (30, 0, 1))
    add_entity("Gate", "DOOR", portal="gone")
    rain.hammerite.weather.sound_file = str(tmp_path / "rain.wav")
    bpy.data.materials["stone"].hammerite.preset = "CARPET"
    graph = rebuild(bpy.context)
    assert [tuple(vars(one).values()) for one in graph.entities.weather] == [
        ("Rain", "rain.wav", 0, True, True, (0, 0, 0)),
        ("Wind", "", 0, True, True, (0, 0, 0)),
    ]
    assert graph.entities.sounds[1].sound_file == "cave/drip.wav"
    assert [(one.material, one.absorption) for one in graph.entities.surfaces] == [("stone", (0.24, 0.69, 0.73))]
    messages = {one.code: one.message for one in graph.diagnostics}
    assert messages.keys() == {"door-without-opening", "missing-sound-file", "sound-in-solid"}
    assert "drip.wav" in messages["missing-sound-file"]


def test_make_rain_needs_a_folder_and_keeps_a_file_that_is_there(scene, tmp_path):
    wind = bpy.context.view_layer.objects.active = add_entity("Wind", "WEATHER")
    with pytest.raises(RuntimeError, match="Save this file first"):
        bpy.ops.hammerite.make_rain()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    bpy.ops.hammerite.make_rain()
    made = tmp_path / wind.hammerite.weather.sound_file
    assert level(read_stereo(made)) == pytest.approx(-20, abs=1)
    made.write_bytes(b"the user's own")
    bpy.ops.hammerite.make_rain()
    assert made.read_bytes() == b"the user's own"


def test_a_chosen_file_is_kept_from_the_sounds_folder(rain, tmp_path):
    bpy.context.view_layer.objects.active = rain
    for chosen, kept in ((tmp_path / "sky" / "hail.ogg", "sky/hail.ogg"), (tmp_path.parent / "hail.ogg",) * 2):
        bpy.ops.hammerite.choose_sound(filepath=str(chosen))
        assert rain.hammerite.weather.sound_file == str(kept)


def test_the_example_can_be_walked_as_it_comes(scene, render):
    runpy.run_path(Path(__file__).parents[3] / "examples" / "market.py")["build"]()
    assert not rebuild(bpy.context).diagnostics
    assert is_linked(scene, scene.objects["Sun"])
    samples = render()
    street, hall, cellar = (level(second(samples, index), 2000).mean() for index in (0, 12, 18))
    assert street > hall + 3 > cellar + 6
