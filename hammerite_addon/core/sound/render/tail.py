"""The reverb tail: a feedback delay network for each band, whose decay time may change at any moment."""

import numpy as np

from ...arrays.indexing import Array
from .spectra import HOP, RATE

_STEP = HOP // 2
_DELAYS = np.array([521, 577, 643, 709, 787, 877, 971, 1069, 1187, 1319, 1459, 1613, 1789, 1979, 2203, 2437])
"""In samples. Primes, so that echoes seldom coincide, and none under a step, so that a step is worked out at once."""
_LINES = len(_DELAYS)
_PAIR = np.array([[1, 1], [1, -1]], np.float32)
_HADAMARD = np.kron(np.kron(_PAIR, _PAIR), np.kron(_PAIR, _PAIR)) / np.sqrt(_LINES, dtype=np.float32)
# Signs with no pattern, so that the matrix spreads the input at once and the two ears hear unlike tails.
_ROWS = "--++---+++-+++-+", "+----++---+----+", "-++-+--++--+-+-+"
_SIGNS = np.array([[1 if sign == "+" else -1 for sign in row] for row in _ROWS], np.float32)
_FEEDBACK = np.roll(_HADAMARD * _SIGNS[0], 5, axis=0)
_IN, _OUT = _SIGNS[1, :, None] / np.sqrt(_LINES, dtype=np.float32), _HADAMARD[[3, 12]] * _SIGNS[2]
_READ = _DELAYS.max() - _DELAYS[:, None] + np.arange(_STEP)
_SHORTEST_SECONDS = 0.05

SILENT = np.zeros((3, _LINES, _DELAYS.max()), np.float32)
"""The delay lines of each band, oldest sample first, before any sound."""


def reverberate(lines: Array, bands: Array, seconds: Array) -> tuple[Array, Array]:
    """Feed in (3, samples), under a (hops, 3) time to fall by 60 dB. Return (2 ears, samples) and the new lines.

    A steady noise comes out of each ear as loud as it went in.
    """
    count, kept = bands.shape[1], lines.shape[2]
    lines, ears = np.concatenate([lines, np.empty((3, _LINES, count), np.float32)], axis=2), np.empty((2, count))
    gains = (10 ** (-3 * _DELAYS / (RATE * seconds.clip(min=_SHORTEST_SECONDS)[..., None]))).astype(np.float32)
    # Each pass keeps this share of the energy, and the passes add up as a geometric series.
    passed = (gains**2).mean(axis=2)
    drive = np.sqrt(_LINES * (1 - passed) / passed)
    for start in range(0, count, _STEP):
        hop, now = start // HOP, slice(start, start + _STEP)
        due = lines[:, np.arange(_LINES)[:, None], start + _READ] * gains[hop, ..., None]
        ears[:, now] = _OUT @ due.sum(axis=0)
        fed = (bands[:, now] * drive[hop, :, None])[:, None] * _IN
        lines[..., kept + start : kept + start + _STEP] = _FEEDBACK @ due + fed
    return ears, lines[..., count:]
