"""Playing a mix through Blender's ``aud``, under cues that can change at any time."""

import time
from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays.indexing import Array
from ...core.problems.errors import HammeriteError
from ...core.sound.render.mixing import Mix, Track
from ...core.sound.render.spectra import HOP, RATE
from .audaspace import aud
from .voices import Voice

_ADVICE = "Choose an Audio Device in Preferences > System > Sound"
_HOPS_A_STRIP = 2
_LATENCY = RATE // 5
"""Samples that are this near to being played stay as they are: the device may have read them already."""
_RESERVE = 3 * RATE
"""While nothing changes, so many are mixed ahead, and play on if Blender is busy."""
_RESERVE_SECONDS = 0.005
"""Spent on the reserve in one call."""
_LEAD_IN = np.zeros((RATE // 20, 2), np.float32)
"""A sequence starts a strip only at its next frame, and then part-way in. So each begins with this much silence."""


class _Strip(NamedTuple):
    before: Mix
    first: int
    """Its place in the sequence, in samples."""
    entry: Any


class Player:
    """The mix goes into a sequence as short strips, end to end, which Blender's own audio thread plays."""

    def __init__(self, device_name: str) -> None:
        self._sequence = aud.Sequence(aud.CHANNELS_STEREO, RATE)
        self._strips: deque[_Strip] = deque()
        self._mix, self._next = Mix(), 0
        self._tracks: Mapping[Voice, Track] = {}
        self._reverb = np.zeros((_HOPS_A_STRIP, 3))
        try:
            self._device = aud.Device(device_name)
            self._handle = self._device.play(self._sequence)
        except aud.error as error:
            raise HammeriteError(f"Cannot play sound: {str(error).rstrip('.')}. {_ADVICE}") from error
        if not self._handle.status:
            raise HammeriteError(f"Blender's sound is turned off. {_ADVICE}")

    def play(self, tracks: Mapping[Voice, Track], reverb: Array) -> None:
        """From now on, play these tracks and no others, with these reverb times."""
        self._tracks, self._reverb, due = tracks, np.tile(reverb, (_HOPS_A_STRIP, 1)), self._played() + _LATENCY
        while self._strips and self._strips[-1].first > due:
            self._mix, self._next, entry = self._strips.pop()
            self._sequence.remove(entry)
        self.feed(seconds=0)

    def feed(self, seconds: float = _RESERVE_SECONDS) -> None:
        """Call this several times within the latency."""
        played, deadline = self._played(), time.perf_counter() + seconds
        while self._strips and self._strips[0].first < played - _LATENCY:
            self._sequence.remove(self._strips.popleft().entry)
        if self._next <= played:
            self._next = played + _LATENCY // 2
        while self._next < played + (_RESERVE if time.perf_counter() < deadline else _LATENCY):
            self._add_strip()

    def close(self) -> None:
        self._device.stopAll()

    def _played(self) -> int:
        return round(self._handle.position * RATE)

    def _add_strip(self) -> None:
        samples, after = self._mix.advanced(self._tracks, self._reverb)
        # The sequence rounds down to a sample where it starts a strip; half a sample more makes that exact.
        begin = (self._next - len(_LEAD_IN) - 0.5) / RATE
        entry = self._sequence.add(
            aud.Sound.buffer(np.vstack([_LEAD_IN, samples, _LEAD_IN]), RATE), begin, begin + 1, 0
        )
        self._strips.append(_Strip(self._mix, self._next, entry))
        self._mix, self._next = after, self._next + _HOPS_A_STRIP * HOP
