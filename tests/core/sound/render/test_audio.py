import struct

import numpy as np
import pytest
from scipy.io import wavfile

from hammerite_addon.core.level.entities import Sound, Weather
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.sound.render.filters import RATE, split
from hammerite_addon.core.sound.render.gains import ear_gains, hear
from hammerite_addon.core.sound.render.mixing import Track, write_mix
from hammerite_addon.core.sound.render.rain import write_rain
from hammerite_addon.core.sound.render.wav import Clip, read_wav
from support.samples import level, read_stereo, tones
from support.sound import LAYOUTS, RAIN, acoustics_of, walk

SIGNAL = np.hstack([tones(440, seconds=0.01), tones(1000, seconds=0.01)])


def chunk(kind, body, size=None):
    return kind + struct.pack("<I", len(body) if size is None else size) + body + b"\0" * (len(body) % 2)


def wav_24(*, encoding=1, extensible=False, size=None, channels=2, samples=SIGNAL):
    data = b"".join(round(value * 2**23).to_bytes(3, "little", signed=True) for value in samples.ravel())
    layout = struct.pack("<HHIIHH", 0xFFFE if extensible else encoding, channels, 96000, 96000 * 6, 6, 24)
    if extensible:
        layout += struct.pack("<HHIH", 22, 24, 3, encoding) + bytes.fromhex("000000001000800000aa00389b71")
    parts = chunk(b"JUNK", b"odd") + chunk(b"fmt ", layout) + chunk(b"data", data, size)
    return chunk(b"RIFF", b"WAVE" + parts + (chunk(b"LIST", b"INFOtags") if size is None else b""))


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize(
    ("kind", "scale", "zero"), [("u1", 2**7, 128), ("i2", 2**15, 0), ("i4", 2**31, 0), ("f4", 1, 0), ("f8", 1, 0)]
)
def test_files_from_another_writer_are_read(tmp_path, kind, scale, zero, channels):
    wavfile.write(tmp_path / "a.wav", 22050, (SIGNAL[:, :channels] * scale + zero).astype(kind))
    clip = read_wav(tmp_path / "a.wav")
    assert clip.rate == 22050
    assert clip.samples == pytest.approx(SIGNAL[:, :channels], abs=1e-6 + (scale > 1) / scale)


@pytest.mark.parametrize("quirk", [{}, {"extensible": True}, {"size": 0}, {"size": 2**32 - 1}])
def test_24_bits_tags_and_streamed_sizes_are_read(tmp_path, quirk):
    (tmp_path / "a.wav").write_bytes(wav_24(**quirk))
    assert read_wav(tmp_path / "a.wav").samples == pytest.approx(SIGNAL, abs=1e-6)


@pytest.mark.parametrize("form", [b"RF64", b"BW64"])
def test_tags_after_the_samples_of_a_64_bit_file_are_not_played(tmp_path, form):
    sizes = chunk(b"ds64", struct.pack("<QQQI", 0, SIGNAL.size * 3, len(SIGNAL), 0))
    body = b"WAVE" + sizes + wav_24(size=2**32 - 1)[12:] + chunk(b"LIST", b"INFOloud tags")
    (tmp_path / "a.wav").write_bytes(chunk(form, body, 2**32 - 1))
    assert read_wav(tmp_path / "a.wav").samples == pytest.approx(SIGNAL, abs=1e-6)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"OggS" + bytes(40), "is not a WAV"),
        (wav_24()[:30], "is damaged"),
        (wav_24(channels=0), "is damaged"),
        (wav_24(encoding=2), "is a compressed"),
        (wav_24(samples=SIGNAL[:0], size=0), "holds no samples"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(HammeriteError, match=f"a.wav {cause}"):
        read_wav(tmp_path / "a.wav")


@pytest.mark.parametrize("rate", [32000, 44100, 44101, 48000, 96000])
def test_each_tone_lands_in_its_band_at_its_pitch_across_the_loop(rate):
    hertz, first, count = (300, 2500, 12000), 40_001, 20_000
    bands = split(Clip(tones(*hertz, rate=rate), rate), True, first, count)
    for band, tone in zip(bands, hertz, strict=True):
        assert np.abs(band - tones(tone, seconds=2)[first : first + count]).max() < 1e-4


def test_the_bands_add_up_to_the_clip_which_ends_unless_it_loops():
    noise = np.random.default_rng(0).uniform(-1, 1, (5000, 2))
    whole = split(Clip(noise, RATE), False, 0, 8000).sum(axis=0)
    assert np.abs(whole - np.vstack([noise, np.zeros((3000, 2))])).max() < 1e-5


def gains_at(acoustics, source, points, right=(1, 0, 0)):
    points = np.array(points, float)
    return ear_gains(hear(acoustics, [source], points)[0], np.tile(right, (len(points), 1)))


def test_gains_keep_the_level_and_pan_smoothly():
    acoustics, points = (
        acoustics_of(*LAYOUTS["two sides"]),
        walk((-1, 0, 1.5), (1, 0, 1.5), (7, 1.5, 1.5), (9, 1.5, 1.5)),
    )
    gains = gains_at(acoustics, RAIN, points)
    assert gains[0] == pytest.approx(1)
    assert 10 * np.log10((gains**2).mean(axis=2)) == pytest.approx(acoustics.weather_bands(points), abs=0.01)
    assert np.abs(np.diff(20 * np.log10(gains), axis=0)).max() < 1.5


def test_without_a_graph_weather_is_40_db_down_and_a_sound_is_in_the_open():
    assert gains_at(None, RAIN, [(0, 0, 0)]) == pytest.approx(0.01)
    left, right = gains_at(None, Sound("Bell", (10, 0, 0)), [(0, 0, 0)])[0, 0]
    assert (left**2 + right**2) / 2 == pytest.approx(0.01)
    assert right > 3 * left
    left, right = gains_at(None, Weather("Wind", direction=(1, 0, 0)), [(0, 0, 0)])[0, 0]
    assert left > 3 * right


def test_a_loud_mix_is_turned_down_and_not_clipped(tmp_path):
    track = Track(Clip(tones(500), RATE), True, np.full((72, 3, 2), 10.0))
    assert write_mix(tmp_path / "a.wav", [track], 72, 24) == pytest.approx(6.02, abs=0.01)
    assert np.abs(read_stereo(tmp_path / "a.wav") - tones(500, seconds=3, size=1)).max() < 1e-3


def test_rain_fills_every_band_and_is_the_same_each_time(tmp_path):
    for name in "ab":
        write_rain(tmp_path / name, 2)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    rain = read_stereo(tmp_path / "a")
    assert all((level(rain, *band) > -35).all() for band in ((0, 800), (800, 8000), (8000, 24000)))
    assert np.abs(rain).max() < 0.99
