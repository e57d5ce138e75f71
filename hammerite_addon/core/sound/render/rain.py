"""Rain, made from noise."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ...arrays.indexing import Array
from .spectra import RATE
from .wav import write_wav

_LEVEL = 0.1
_DROPS_A_SECOND = 70
_DROP_SAMPLES = 600


def write_rain(path: Path, seconds: float = 8.0) -> None:
    """A stereo loop with no seam, the same every time."""
    random, count = np.random.RandomState(1), round(seconds * RATE)  # this generator's numbers never change
    channels = np.stack([_wash(random, count) + _drops(random, count) for _ in range(2)], axis=1)
    write_wav(path, [np.tanh(channels * (_LEVEL / channels.std()))], RATE, 2)


def _wash(random: np.random.RandomState, count: int) -> Array:
    """Countless far drops: noise that falls off like pink noise, and swells a little."""
    hertz = np.fft.rfftfreq(count, 1 / RATE)
    shape = hertz / (hertz + 150) / np.sqrt(hertz + 700) / np.hypot(1, hertz / 11_000)
    noise = np.fft.irfft(np.fft.rfft(random.standard_normal(count)) * shape, count)
    turns = np.arange(count) * (2 * np.pi / count)
    return noise / noise.std() * (1 + 0.06 * np.sin(turns) + 0.04 * np.sin(3 * turns + 1))


def _drops(random: np.random.RandomState, count: int) -> Array:
    """Near ones: each a short ring, mostly faint. Those at the end wrap round to the start."""
    drops, age = _DROPS_A_SECOND * count // RATE, np.arange(_DROP_SAMPLES)
    pitch, size = 900 * 8 ** random.rand(drops, 1), 5 * random.rand(drops, 1) ** 4
    turns = pitch * age / RATE
    rings = size * np.sin(2 * np.pi * turns) * np.exp(-turns / 2)
    return np.bincount(((random.randint(0, count, (drops, 1)) + age) % count).ravel(), rings.ravel(), count)
