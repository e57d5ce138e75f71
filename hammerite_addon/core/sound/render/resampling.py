"""Bringing a clip to the rate of the output, and reading it between its samples."""

from math import gcd

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...arrays.indexing import Array
from .spectra import RATE, below
from .wav import Clip

_CHUNK = 2 * RATE
_MARGIN = RATE // 20
"""The filter rings for fewer samples than this."""
_TAPS, _PHASES = 8, 512
_OFFSETS = np.arange(1 - _TAPS // 2, 1 + _TAPS // 2) - np.arange(_PHASES)[:, None] / _PHASES
_LANCZOS = np.sinc(_OFFSETS) * np.sinc(_OFFSETS / (_TAPS // 2))
_KERNELS = (_LANCZOS / _LANCZOS.sum(axis=1, keepdims=True)).astype(np.float32)


def resampled(clip: Clip, loop: bool) -> Array:
    """(channels, samples) at ``RATE``."""
    samples = np.ascontiguousarray(clip.samples.T, np.float32)
    if clip.rate == RATE:
        return samples
    count = max(round(clip.seconds * RATE), 1)
    return np.hstack([_chunk(samples, clip.rate, loop, first)[:, : count - first] for first in range(0, count, _CHUNK)])


def stretch(samples: Array, loop: bool, first: int, count: int) -> Array:
    """So many samples from the given one on. Silence lies before the start, and past the end unless it loops."""
    if 0 <= first <= samples.shape[1] - count:
        return samples[:, first : first + count]
    index = np.arange(first, first + count, dtype=np.int64)
    return samples.take(index % samples.shape[1], axis=1) * ((index >= 0) & (loop | (index < samples.shape[1])))


def interpolated(samples: Array, loop: bool, positions: Array) -> Array:
    """The same at rising positions that need not be whole."""
    whole, phase = np.divmod(np.rint(positions * _PHASES).astype(np.int64), _PHASES)
    near = stretch(samples, loop, whole[0] + 1 - _TAPS // 2, whole[-1] - whole[0] + _TAPS)
    return np.einsum("cit,it->ci", sliding_window_view(near, _TAPS, axis=1)[:, whole - whole[0]], _KERNELS[phase])


def _chunk(samples: Array, rate: int, loop: bool, first: int) -> Array:
    # The window begins and ends at instants where both rates have a sample.
    ticks_a_second = gcd(rate, RATE)
    tick_in, tick_out = rate // ticks_a_second, RATE // ticks_a_second
    start = (first - _MARGIN) // tick_out
    ticks = _quick_size(-(-(first + _CHUNK + _MARGIN) // tick_out) - start)
    begin = start * tick_in % samples.shape[1] if loop else start * tick_in
    spectrum = np.fft.rfft(stretch(samples, loop, begin, ticks * tick_in))[:, : ticks * tick_out // 2 + 1]
    audible = below(np.arange(spectrum.shape[1]) * (ticks_a_second / ticks), min(rate, RATE) / 2 * 2**-0.05, 0.1)
    window = np.fft.irfft(spectrum * (audible * RATE / rate), ticks * tick_out)
    return window[:, first - start * tick_out :][:, :_CHUNK].astype(np.float32)


def _quick_size(least: int) -> int:
    """Transforms are slow at sizes with large prime factors."""
    return min(odd << (-(-least // odd) - 1).bit_length() for odd in (1, 3, 5, 7, 9, 15, 25))
