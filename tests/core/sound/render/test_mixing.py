"""What comes out of the mixer, measured from its samples."""

import numpy as np
import pytest
from pyroomacoustics.experimental import measure_rt60

from hammerite_addon.core.level.entities import Sound, Weather
from hammerite_addon.core.sound.render.cues import hear_cues, silence
from hammerite_addon.core.sound.render.hearing import reverb_at
from hammerite_addon.core.sound.render.mixing import Mix, Track, write_mix
from hammerite_addon.core.sound.render.spectra import HOP, RATE
from hammerite_addon.core.steps import finish
from support.samples import level, read_stereo, tones
from support.sound import LAYOUTS, RAIN, acoustics_of

BANDS = (100, 600), (1100, 6000), (10500, 20000)
NOISE = np.random.default_rng(0).normal(0, 0.1, (1, 4 * RATE))
CLICK = np.eye(1, 100)


def ears_at(*points):
    """Facing along Y."""
    return np.array([[point, *np.eye(3)] for point in points], float)


def played(samples, cues, reverb=(1, 1, 1), seconds=1, loop=False):
    hops = len(cues) if len(cues) > 1 else round(seconds * RATE / HOP)
    return Mix().advanced({0: Track(samples, loop, cues)}, np.tile(reverb, (hops, 1)))[0][HOP:]


def in_the_open(source, samples=NOISE):
    return played(samples, hear_cues(None, [source], ears_at((0, 0, 0)))[0])


def gains(samples, bands=BANDS):
    return np.array([level(samples, *band) - level(NOISE.T, *band) for band in bands])


def mean_ear(decibels):
    return 10 * np.log10((10 ** (decibels / 10)).mean(axis=-1))


def test_weather_all_round_is_the_clip_itself_and_40_db_down_without_a_graph():
    stereo = NOISE.reshape(2, -1)
    heard = in_the_open(RAIN, stereo)
    assert np.abs(100 * heard - stereo.T[: len(heard)]).max() < 1e-5


@pytest.mark.parametrize("source", [RAIN, Sound("Bell", (1, 1, 1.5))], ids=["weather", "sound"])
def test_each_band_plays_at_the_predicted_level_with_its_tail(source):
    acoustics, ears = acoustics_of(*LAYOUTS["two sides"]), ears_at((6, -1.5, 1.5))
    cues, point = hear_cues(acoustics, [source], ears)[0], ears[:, 0]
    heard = acoustics.weather_along(point, [source])[0] if source is RAIN else acoustics.sound_along(point, source)
    samples = played(NOISE, cues, reverb_at(acoustics, point)[0], seconds=4)[RATE:]
    assert mean_ear(gains(samples)) == pytest.approx(heard[0].bands_db, abs=1)


@pytest.mark.parametrize("reverb", [(0.4, 0.3, 0.2), (2.5, 1.2, 0.6)])
def test_the_tail_has_each_bands_decay_time_and_level_and_differs_between_the_ears(reverb):
    cues = silence(1).having(tail=np.array([[1, 0.1, 0.01]]))
    response = played(CLICK, cues, reverb, seconds=3)
    spectrum, hertz = np.fft.rfft(response[:, 0], 2 * len(response)), np.fft.rfftfreq(2 * len(response), 1 / RATE)
    for (low, high), seconds in zip(BANDS, reverb, strict=True):
        smooth = np.sin(np.pi * ((hertz - low) / (high - low)).clip(0, 1)) ** 2
        band = np.fft.irfft(spectrum * smooth)[: len(response)]
        assert measure_rt60(band, RATE, decay_db=30) == pytest.approx(seconds, rel=0.1)
    steady = played(NOISE, cues, reverb, seconds=4)[RATE:]
    assert mean_ear(gains(steady)) == pytest.approx([0, -10, -20], abs=0.7)
    assert abs(np.corrcoef(steady.T)[0, 1]) < 0.3


def test_a_sound_arrives_after_its_path_and_at_the_nearer_ear_first():
    left, right = np.abs(in_the_open(Sound("Bell", (34.3, 0, 0)), CLICK)).argmax(axis=0) / RATE
    assert (left + right) / 2 == pytest.approx(0.1, abs=1e-4)
    assert left - right == pytest.approx(0.00066, abs=0.00005)


def test_a_sound_is_louder_on_its_side():
    left, right = level(in_the_open(Sound("Bell", (10, 0, 0))))
    assert right > left + 10
    left, right = level(in_the_open(Weather("Wind", direction=(1, 0, 0))))
    assert left > right + 10


def test_behind_above_and_below_each_have_their_own_colour():
    narrow = (1000, 1200), (3700, 4300), (6200, 6800), (7600, 8400)
    ahead, behind, above, below = (
        gains(in_the_open(Sound("Bell", place)), narrow)[:, 0]
        for place in ((0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))
    )
    assert ahead == pytest.approx(0, abs=1)
    assert behind[0] - behind[1] > 7
    assert above[3] - above[1] > 5
    assert below[1] - below[2] > 6


def test_walking_towards_a_tone_raises_its_pitch_cleanly_and_a_jump_makes_no_click():
    hops = np.arange(96)
    walk = ears_at(*[(0, 5 * hop * HOP / RATE, 0) for hop in hops])
    samples = played(tones(3000, seconds=3).T, hear_cues(None, [Sound("Bell", (0, 60, 0))], walk)[0])[RATE // 2 :]
    pitch = np.abs(np.fft.rfft(samples[:RATE, 0])).argmax()
    assert pitch == pytest.approx(3000 * (1 + 5 / 343), abs=2)
    assert level(samples, 4000)[0] < level(samples)[0] - 50
    jump = ears_at(*[(0, 55 * (hop > 40), 0) for hop in hops])
    samples = played(tones(300, seconds=3).T, hear_cues(None, [Sound("Bell", (0, 60, 0))], jump)[0])[RATE // 2 :]
    assert level(samples, 2000)[0] < level(samples)[0] - 60


def test_a_mix_goes_on_from_any_earlier_moment_as_if_made_at_once():
    cues = hear_cues(None, [Sound("Bell", (3, 2, 1))], ears_at((0, 0, 0)))[0].having(tail=np.full((1, 3), 0.1))
    tracks, reverb = {0: Track(NOISE[:, :5000], True, cues)}, np.ones((10, 3))
    start, mix = Mix().advanced(tracks, reverb)
    mix.advanced({}, reverb)
    whole = Mix().advanced(tracks, np.ones((20, 3)))[0]
    assert np.abs(np.vstack([start, mix.advanced(tracks, reverb)[0]]) - whole).max() < 1e-6


def test_a_loud_mix_is_turned_down_and_not_clipped(tmp_path):
    cues = hear_cues(None, [Weather("Storm", volume=60)], ears_at(*[(0, 0, 0)] * 72))[0]
    steps = write_mix(tmp_path / "a.wav", {0: Track(tones(500).T, True, cues)}, np.zeros((72, 3)), 24)
    assert finish(steps) == pytest.approx(6.02, abs=0.01)
    assert np.abs(read_stereo(tmp_path / "a.wav") - tones(500, seconds=3, size=1)).max() < 1e-3
