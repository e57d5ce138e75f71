"""Splitting a clip into the three bands, at the rate of the output."""

from functools import lru_cache
from math import gcd

import numpy as np

from ...arrays.indexing import Array
from ..bands import EDGES_HZ
from .wav import Clip

RATE = 48_000
BLOCK = 2 * RATE
"""A good number of samples to split at once."""
_CROSSOVER_OCTAVES = 2 / 3
_MARGIN_SECONDS = 0.05
"""The filters ring for less than this."""


def split(clip: Clip, loop: bool, first: int, count: int) -> Array:
    """(3, count, 2) samples from the given one on, counted at ``RATE``. The bands add up to the clip, in stereo."""
    # The window begins and ends at instants where both rates have a sample.
    ticks_a_second = gcd(clip.rate, RATE)
    tick_in, tick_out = clip.rate // ticks_a_second, RATE // ticks_a_second
    margin = round(_MARGIN_SECONDS * RATE)
    start = (first - margin) // tick_out
    ticks = _quick_size(-(-(first + count + margin) // tick_out) - start)
    index = np.arange(start * tick_in, (start + ticks) * tick_in)
    window = clip.samples.take(index % len(clip.samples), axis=0).T
    if not loop:
        window = window * ((index >= 0) & (index < len(clip.samples)))
    filters = _filters(ticks * tick_out, clip.rate)
    spectrum = np.fft.rfft(window)[:, : filters.shape[2]] * (RATE / clip.rate)
    skipped = first - start * tick_out
    bands = np.fft.irfft(spectrum * filters, ticks * tick_out)[:, :, skipped : skipped + count]
    return np.broadcast_to(bands.astype(np.float32).transpose(0, 2, 1), (3, count, 2))


def _quick_size(least: int) -> int:
    """Transforms are slow at sizes with large prime factors."""
    return min(odd << (-(-least // odd) - 1).bit_length() for odd in (1, 3, 5, 7, 9, 15, 25))


@lru_cache(4)
def _filters(size: int, source_rate: int) -> Array:
    """(3, 1, frequencies) gains. They shift no phase, so the bands never cancel where they meet."""
    limit = min(source_rate, RATE) / 2
    hertz = np.arange(int(limit * size / RATE) + 1) * (RATE / size)
    low, not_high = (_below(hertz, edge, _CROSSOVER_OCTAVES) for edge in EDGES_HZ)
    audible = 1.0 if source_rate == RATE else _below(hertz, limit * 2**-0.05, 0.1)
    return (np.stack([low, not_high - low, 1 - not_high]) * audible)[:, None]


def _below(hertz: Array, edge: float, octaves: float) -> Array:
    """Falls smoothly from 1 to 0 over so many octaves about the edge."""
    return (1 - np.sin(np.pi * (np.log2(np.maximum(hertz, 1) / edge) / octaves).clip(-0.5, 0.5))) / 2
