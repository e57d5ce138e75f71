"""Mixing clips under gains that change with time."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays.indexing import Array
from .filters import BLOCK, RATE, split
from .wav import Clip, write_wav

_INAUDIBLE = 1e-5


@dataclass(frozen=True, eq=False)
class Track:
    clip: Clip
    loop: bool
    gains: Array
    """(frames, 3 bands, 2 ears). Each holds at the start of its frame, and slides to the next."""


def write_mix(path: Path, tracks: Sequence[Track], frames: int, fps: float) -> float:
    """Write a stereo WAV. A mix too loud for it is turned down as a whole; return by how many dB."""
    length = round(frames / fps * RATE)
    blocks = [_mix(tracks, first, min(BLOCK, length - first), fps) for first in range(0, length, BLOCK)]
    peak = max([1.0, *(float(np.abs(block).max()) for block in blocks)])
    write_wav(path, (block / peak for block in blocks), RATE, 2)
    return 20 * float(np.log10(peak))


def _mix(tracks: Sequence[Track], first: int, count: int, fps: float) -> Array:
    times = np.arange(first, first + count) * (fps / RATE)
    frame, share = times.astype(np.intp), (times % 1).astype(np.float32)[:, None, None]
    mixed = np.zeros((count, 2), np.float32)
    for track in tracks:
        ended = not track.loop and first > track.clip.seconds * RATE
        if not ended and track.gains[frame[0] : frame[-1] + 2].max(initial=0) > _INAUDIBLE:
            before, after = (track.gains.take(index, axis=0, mode="clip") for index in (frame, frame + 1))
            bands = split(track.clip, track.loop, first, count)
            mixed += np.einsum("ibe,bie->ie", before + (after - before) * share, bands)
    return mixed
