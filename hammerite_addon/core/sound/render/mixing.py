"""Mixing sources for two ears, a stretch at a time. Audition and Render Walk both play through this."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...arrays.indexing import Array
from ...steps import Steps
from .cues import Cues
from .head import ear_filters
from .resampling import interpolated, stretch
from .spectra import BANDS, HERTZ, HOP, RATE, analyse, synthesise
from .tail import SILENT, reverberate
from .wav import write_wav

_INAUDIBLE = 1e-10
_DOPPLER = 0.03
"""A delay changes by at most this share of the time that passes, so a jump bends pitch by half a semitone at most."""
_HOPS_AT_ONCE = 24
_BAND_GAINS = np.sqrt(BANDS)


class Track(NamedTuple):
    samples: Array
    """(channels, samples) at ``RATE``."""
    loop: bool
    cues: Cues
    """A row for each hop, or one for all."""


class _Playhead(NamedTuple):
    start: int
    """The sample of the mix at which the source began."""
    delay: int | None = None
    """In samples. None while it is inaudible, when the delay may jump."""
    last_hop: Array | None = None


@dataclass(frozen=True, eq=False)
class Mix:
    """A mix up to some moment. It never changes, so a player can go back to it and mix on differently.

    Sound comes out one hop after it goes in.
    """

    position: int = 0
    playheads: Mapping[Hashable, _Playhead] = field(default_factory=dict)
    overlap: Array = field(default_factory=lambda: np.zeros((5, HOP)))
    lines: Array = field(default_factory=lambda: SILENT)

    def advanced(self, tracks: Mapping[Any, Track], reverb: Array) -> tuple[Array, "Mix"]:
        """Mix a hop for each row of (hops, 3) reverb times. Return (samples, 2) and the mix after them.

        A track under a new key starts now.
        """
        # Two ears, then what each band sends to the tail.
        spectra, playheads = np.zeros((len(reverb), 5, len(HERTZ)), complex), {}
        for key, track in tracks.items():
            cues, playhead = track.cues, self.playheads.get(key, _Playhead(self.position))
            now = self.position - playhead.start
            ended = not track.loop and now - HOP - (playhead.delay or 0) > track.samples.shape[1]
            if ended or max(cues.power.max(), cues.tail.max()) < _INAUDIBLE:
                playheads[key] = _Playhead(playhead.start)
                continue
            samples, delay = _delayed(track, now, playhead.delay, len(reverb))
            before = np.zeros_like(samples[:, :HOP]) if playhead.last_hop is None else playhead.last_hop
            source = analyse(np.hstack([before, samples]))
            spectra[:, :2] += source * ear_filters(cues.power, cues.right)
            if cues.tail.any():
                spectra[:, 2:] += source.mean(axis=1, keepdims=True) * np.sqrt(cues.tail)[..., None]
            playheads[key] = _Playhead(playhead.start, delay, samples[:, -HOP:])
        spectra[:, 2:] *= _BAND_GAINS
        mixed, overlap = synthesise(spectra, self.overlap)
        ears, lines = mixed[:2], self.lines
        if lines is not SILENT or mixed[2:].any():
            tail, lines = reverberate(lines, mixed[2:], reverb)
            # Left to die away, the lines would fill with denormal numbers, which are slow.
            ears, lines = ears + tail, lines if np.abs(lines).max() > _INAUDIBLE else SILENT
        return np.ascontiguousarray(ears.T, np.float32), Mix(
            self.position + len(reverb) * HOP, playheads, overlap, lines
        )


def _delayed(track: Track, first: int, delay: int | None, hops: int) -> tuple[Array, int]:
    """The samples that arrive in these hops, and the delay after them."""
    wanted = np.broadcast_to(track.cues.delay * RATE, hops)
    known = wanted[np.isfinite(wanted)]
    delays = [round(known[0] if len(known) else 0) if delay is None else delay]
    most = int(_DOPPLER * HOP)
    for goal in wanted.tolist():
        delays.append(delays[-1] if np.isnan(goal) else min(max(round(goal), delays[-1] - most), delays[-1] + most))
    if min(delays) == max(delays):
        return stretch(track.samples, track.loop, first - delays[0], hops * HOP), delays[0]
    index = np.arange(hops * HOP, dtype=float)
    positions = first + index - np.interp(index / HOP, np.arange(hops + 1), delays)
    return interpolated(track.samples, track.loop, positions), delays[-1]


def write_mix(path: Path, tracks: Mapping[Any, Track], reverb: Array, fps: float) -> Steps[float]:
    """Write a stereo WAV of cues and reverb times that have a row for each frame of an animation.

    A mix too loud for it is turned down as a whole; return by how many dB.
    """
    length, mix, blocks = round(len(reverb) / fps * RATE), Mix(), []
    while mix.position < length + HOP:
        frames = (mix.position + np.arange(_HOPS_AT_ONCE) * HOP) * (fps / RATE)
        now = {key: track._replace(cues=_at(track.cues, frames)) for key, track in tracks.items()}
        samples, mix = mix.advanced(now, _between(reverb, frames))
        first = mix.position - len(samples) - HOP
        blocks.append(samples[max(-first, 0) : length - first])
        yield min(mix.position / length, 1)
    peak = max([1.0, *(float(np.abs(block).max(initial=0)) for block in blocks)])
    write_wav(path, (block / peak for block in blocks), RATE, 2)
    return 20 * float(np.log10(peak))


def _at(cues: Cues, frames: Array) -> Cues:
    return Cues(*(_between(column, frames) for column in cues.columns().values()))


def _between(rows: Array, frames: Array) -> Array:
    """Interpolate between rows. The last holds from then on."""
    before, after = (rows.take(frames.astype(np.intp) + step, axis=0, mode="clip") for step in (0, 1))
    return before + (after - before) * (frames % 1).reshape(-1, *[1] * (rows.ndim - 1))
