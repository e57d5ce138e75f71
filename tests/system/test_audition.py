"""OpenAL can play into a file, which shows what Audition really sounds like. It is set up as Blender starts."""

import os
from pathlib import Path

import numpy as np
import pytest

from support.samples import level, read_stereo

BANDS = (200, 400), (2400, 2600), (11900, 12100)
MOMENTS = (-3, 1), (2, 1), (2, 0.1)
"""Where the listener is along X, and how open the door is."""

RECORD = f"""
import sys, time
from pathlib import Path
import bpy
import bl_ext.user_default.hammerite as package
sys.modules["hammerite_addon"] = package
sys.path.append({str(Path(__file__).parents[1])!r})
from bl_ext.user_default.hammerite.core.sound.render.wav import write_wav
from bl_ext.user_default.hammerite.scene.sound import audaspace, audition
from support.hearing import add_ears, add_entity, add_rain, add_street_and_cellar
from support.samples import tones

if audaspace.aud is None:
    sys.exit(3)
bpy.ops.wm.read_homefile(use_empty=True)
folder, tape = Path.cwd(), Path("tape.wav")
add_rain(folder, volume=3)
write_wav(folder / "rain.wav", [tones(300, 2500, 12000, rate=44100, size=0.15)], 44100, 1)
add_street_and_cellar()
listener, door = add_ears((-3, 0, 1.5)), add_entity("Door", "DOOR", (0.15, 0, 1)).hammerite.door
audition.start(bpy.context, "OpenAL")
for number, (listener.location.x, door.openness) in enumerate({MOMENTS}):
    audition.follow(bpy.context)
    wanted = tape.stat().st_size + 8 * 60000  # the latency and the device's buffers have to run through
    while tape.stat().st_size < wanted:
        time.sleep(0.02)
        audition.follow(bpy.context, patient=True)  # as the timer does
    Path(f"played{{number}}").write_bytes(tape.read_bytes().partition(b"data")[2][4:])
    bpy.ops.hammerite.render_walk(filepath=str(folder / f"walk{{number}}.wav"))
bpy.ops.hammerite.audition()
assert not audition.is_playing()
"""


def test_audition_plays_what_render_walk_writes_as_things_move(blender, tmp_path):
    settings = tmp_path / "openal.conf"
    settings.write_text("drivers=wave\nchannels=stereo\nfrequency=48000\nsample-type=float32\n[wave]\nfile=tape.wav\n")
    environment = {**os.environ, "ALSOFT_CONF": str(settings)}
    done = blender("--python-exit-code", "1", "--python-expr", RECORD, cwd=tmp_path, env=environment, status=None)
    if done.returncode == 3:
        pytest.skip("this Blender has no aud")
    assert done.returncode == 0, done.stdout + done.stderr
    for number in range(len(MOMENTS)):
        tape = (tmp_path / f"played{number}").read_bytes()
        played = np.frombuffer(tape, "<f4", len(tape) // 8 * 2).reshape(-1, 2)[-14400:]
        # A busy machine can leave gaps in the sound, so the loudest stretch counts.
        heard = np.max([[level(part, *band) for band in BANDS] for part in np.split(played, 12)], axis=0)
        rendered = read_stereo(tmp_path / f"walk{number}.wav")[12000:13200]
        assert heard == pytest.approx(np.array([level(rendered, *band) for band in BANDS]), abs=0.3)
        # A sample lost or doubled between two strips would show as sound between the tones.
        stretches = np.split(played, 3)
        assert min(level(part, 4000, 10000).max() - level(part).max() for part in stretches) < -60
