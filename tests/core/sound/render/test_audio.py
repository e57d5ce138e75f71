import struct

import numpy as np
import pytest
from scipy.io import wavfile

from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.sound.render.rain import write_rain
from hammerite_addon.core.sound.render.resampling import resampled
from hammerite_addon.core.sound.render.wav import Clip, read_wav
from support.samples import level, read_stereo, tones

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
def test_a_clip_at_any_rate_keeps_its_pitch_across_the_loop(rate):
    hertz = 300, 2500, 12000
    samples = resampled(Clip(tones(*hertz, seconds=3, rate=rate), rate), True)
    assert np.abs(samples.T - tones(*hertz, seconds=3)).max() < 1e-4


def test_rain_fills_every_band_and_is_the_same_each_time(tmp_path):
    for name in "ab":
        write_rain(tmp_path / name, 2)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    rain = read_stereo(tmp_path / "a")
    assert all((level(rain, *band) > -35).all() for band in ((0, 800), (800, 8000), (8000, 24000)))
    assert np.abs(rain).max() < 0.99
