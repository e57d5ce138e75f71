"""What Godot really puts out along a walk, against what the Python API predicts."""

import shutil
from functools import partial

import numpy as np
import pytest

import toolchain
from hammerite_addon.api import Sound, load
from hammerite_addon.core.sound.render.wav import write_wav
from support.samples import level, read_stereo, tones

FPS, RATE, BUS_DB = 20, 48000, -6
BANDS = ((100, 800), (800, 8000), (8000, 20000))
WINDOW = 8
"""Frames. Noise needs this long to show its level in the low band."""
FACING_X, FACING_Z = -np.pi / 2, np.pi


def along(seconds, *keys):
    """A value for each frame, through keys at even times."""
    keys, times = np.array(keys, float), np.linspace(0, len(keys) - 1, seconds * FPS)
    return np.apply_along_axis(partial(np.interp, times, range(len(keys))), 0, keys).tolist()


def take(seconds, ears, openness, turn=(0,), **rest):
    return {"ears": along(seconds, *ears), "openness": along(seconds, *openness), "turn": along(seconds, *turn), **rest}


# In Godot's axes. The yard is at x < 0, the hall's window at z = -2, its door at z = 2.5, and the gate at x = 8.
TAKES = {
    "in from the rain": take(
        9,
        [(x, 1.6, z) for x, z in ((-3, 2.5), (0, 2.5), (3, 2.5), (6, 0), (9, 0), (9.5, 2), (9.5, 2))],
        [1] * 5 + [1, 0],
    ),
    "window on the right": take(1, [(2, 1.6, -2)], [0], [FACING_Z]),
    "window on the left": take(1, [(2, 1.6, -2)], [0]),
    "a passing sound": take(
        10,
        [(5, 1.6, -2), (4, 1.6, -1)],
        [1] * 7 + [0, 0],
        [FACING_X],
        source=along(10, (2, 1, 2), (6, 1, 0), (9.5, 1, 0), (9.5, 1, 3), (12, 1, 3), (12, 1, 3)),
        volume=6,
    ),
    "round the corner": take(1, [(7, 1.6, -3)], [1], [FACING_X], source=along(1, (9.5, 1.6, -3)), volume=6),
    "a slam": take(3, [(-1, 1.6, 2.5), (2, 1.6, 2.5)], [1] * 45 + [0] * 15, [0, 9], tone="tone.wav"),
    "a slam on a sound": take(
        3,
        [(5, 1.6, 0), (7, 1.6, 3)],
        [1] * 30 + [0] * 30,
        [0, 9],
        source=along(3, (9.5, 1, 0)),
        volume=0,
        tone="tone.wav",
    ),
}


def movie_sound(path):
    """The stereo samples of one of Godot's AVI files, which holds a picture and a run of samples for each frame."""
    content, runs = path.read_bytes(), []
    at = content.index(b"movi") + 4
    while content[at : at + 2] in (b"00", b"01"):
        size = int.from_bytes(content[at + 4 : at + 8], "little")
        if content[at : at + 4] == b"01wb":
            runs.append(content[at + 8 : at + 8 + size])
        at += 8 + size + size % 2
    width = len(runs[0]) // (2 * RATE // FPS)
    return np.frombuffer(b"".join(runs), f"<i{width}").reshape(-1, 2) / 2 ** (8 * width - 1)


@pytest.fixture(scope="module")
def recorded(project, probe, run):
    write_wav(project / "tone.wav", [tones(300, size=0.1)], RATE, 1)
    settings = "[display]\nwindow/size/viewport_width=16\nwindow/size/viewport_height=16\n"
    (project / "override.cfg").write_text(settings + "[editor]\nmovie_writer/audio_bit_depth=32\n")
    toolchain.xvfb()  # the movie writer crashes without a screen
    runner = partial(run, shutil.which("xvfb-run"), "-a", toolchain.godot(), "--disable-render-loop")
    movie = project.parent / "walk.avi"
    switches = "--write-movie", movie, "--fixed-fps", FPS
    starts = probe("recording.gd", *switches, runner=runner, takes=[*TAKES.values()], bus_db=BUS_DB)["takes"]
    (project / "override.cfg").unlink()
    samples, frame = movie_sound(movie), RATE // FPS
    return {
        name: samples[start * frame : (start + len(each["ears"])) * frame]
        for (name, each), start in zip(TAKES.items(), starts, strict=True)
    }


def bands(samples):
    """dB by band, as the mean of both ears."""
    return np.array([10 * np.log10(np.mean(10 ** (level(samples, *band) / 10))) for band in BANDS])


def predicted(house, walk, frame):
    doors, ears = house.with_doors({door.name: walk["openness"][frame] for door in house.doors}), walk["ears"][frame]
    if "source" not in walk:
        return doors.weather_at(ears)["Rain"].bands_db
    return doors.sound_at(ears, Sound("", walk["source"][frame], volume=walk["volume"] + BUS_DB)).bands_db


@pytest.mark.parametrize("name", ["in from the rain", "a passing sound"])
def test_each_band_follows_the_prediction(recorded, project, name):
    house, walk = load(project / "levels" / "house.graph.json"), TAKES[name]
    noise = bands(read_stereo(project / "levels" / "weather" / "noise.wav"))
    powers = 10 ** (np.array([predicted(house, walk, frame) for frame in range(len(walk["ears"]))]) / 10)
    starts, weights = range(WINDOW, len(powers) - WINDOW, WINDOW // 2), np.hanning(WINDOW + 2)[1:-1] ** 2
    # Godot glides to each answer, which takes it about a frame.
    wanted = [10 * np.log10(np.average(powers[at - 1 : at - 1 + WINDOW], 0, weights)) for at in starts]
    heard = [bands(recorded[name][at * RATE // FPS : (at + WINDOW) * RATE // FPS]) - noise for at in starts]
    print(f"Worst error: {np.abs(np.subtract(heard, wanted)).max():.1f} dB")
    assert np.ptp(wanted, axis=0).min() > 20
    assert np.abs(np.subtract(heard, wanted)).max() < 2


def right_over_left(samples):
    left, right = level(samples[RATE // 4 :])
    return right - left


def test_the_rain_is_on_the_side_of_its_window(recorded):
    assert right_over_left(recorded["window on the right"]) > 3
    assert right_over_left(recorded["window on the left"]) < -3
    assert abs(right_over_left(recorded["in from the rain"][: 3 * RATE // 4])) < 0.5


def test_a_sound_straight_ahead_behind_a_wall_comes_from_the_doorway(recorded):
    assert right_over_left(recorded["round the corner"]) > 3


@pytest.mark.parametrize("name", ["a slam", "a slam on a sound"])
def test_a_tone_has_no_clicks_while_the_listener_walks_and_spins_and_a_door_slams(recorded, name):
    samples = recorded[name][RATE // 4 : -RATE // 4]
    steps = np.diff(samples, 4, axis=0)  # this leaves next to nothing of a low tone, and six times any step in it
    assert np.abs(steps).max() / 6 < 0.01 * np.abs(samples).max()
    assert level(samples[-RATE // 4 :]).max() < level(samples[: RATE // 4]).max() - 3
