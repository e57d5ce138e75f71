"""The short-time Fourier transform in which sound is filtered. Its windows overlap by half, so gains never step."""

import numpy as np

from ...arrays.indexing import Array
from ..bands import EDGES_HZ

RATE = 48_000
HOP = 1024
"""The samples from one window to the next."""
HERTZ = np.fft.rfftfreq(2 * HOP, 1 / RATE)
_CROSSOVER_OCTAVES = 2 / 3
_WINDOW = np.sin(np.pi * (np.arange(2 * HOP) + 0.5) / (2 * HOP)).astype(np.float32)


def below(hertz: Array, edge: float, octaves: float) -> Array:
    """Falls smoothly from 1 to 0 over so many octaves about the edge."""
    return (1 - np.sin(np.pi * (np.log2(np.maximum(hertz, 1) / edge) / octaves).clip(-0.5, 0.5))) / 2


BANDS = np.diff([below(HERTZ, edge, _CROSSOVER_OCTAVES) for edge in EDGES_HZ], axis=0, prepend=0, append=1)
"""(3, frequencies): each band's share of the power."""


def analyse(samples: Array) -> Array:
    """From (channels, samples) to (windows, channels, frequencies). There is one window fewer than hops."""
    hops = samples.reshape(len(samples), -1, HOP).transpose(1, 0, 2)
    return np.fft.rfft(np.concatenate([hops[:-1], hops[1:]], axis=2) * _WINDOW)


def synthesise(spectra: Array, overlap: Array) -> tuple[Array, Array]:
    """Return a hop of samples for each window, and the second half of the last window, for the next call to overlap."""
    windows = np.fft.irfft(spectra) * _WINDOW
    hops = windows[..., :HOP] + np.concatenate([overlap[None], windows[:-1, :, HOP:]])
    return hops.transpose(1, 0, 2).reshape(len(overlap), -1), windows[-1, :, HOP:]
