"""Playing voices through Blender's ``aud``, under gains that can change at any time."""

import time
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...core.arrays.indexing import Array
from ...core.problems.errors import HammeriteError
from ...core.sound.render.filters import BLOCK, RATE, split
from .audaspace import aud
from .voices import Playback, Voice, load_clip

_ADVICE = "Choose an Audio Device in Preferences > System > Sound"
_FADE_SECONDS = 0.5
_FOREVER = 1e7
"""A strip needs an end, in seconds. One that is given none is silent."""


class Player:
    """Each band of each ear is a strip in one sequence, which keeps them in step and slides their volumes."""

    def __init__(self, device_name: str) -> None:
        self._sequence = aud.Sequence(aud.CHANNELS_STEREO, RATE)
        self._sounds: dict[Playback, list[Any]] = {}
        self._strips: dict[Voice, list[Any]] = {}
        self._fading: list[tuple[float, Any]] = []
        self._started = False
        try:
            self._device = aud.Device(device_name)
            works = self._device.play(aud.Sound.silence().limit(0, 1)).status
        except aud.error as error:
            raise HammeriteError(f"Cannot play sound: {str(error).rstrip('.')}. {_ADVICE}") from error
        if not works:
            raise HammeriteError(f"Blender's sound is turned off. {_ADVICE}")

    def play(self, gains: Mapping[Voice, Array]) -> None:
        """From now on, play these voices and no others, at their (3 bands, 2 ears) gains."""
        now = time.monotonic()
        while self._fading and self._fading[0][0] < now:
            self._sequence.remove(self._fading.pop(0)[1])
        for strip in [strip for voice in self._strips.keys() - gains.keys() for strip in self._strips.pop(voice)]:
            _set_volume(strip, 0.0)  # removing it at once would click
            self._fading.append((now + _FADE_SECONDS, strip))
        if new := gains.keys() - self._strips.keys():
            sounds = {voice: self._sounds_of(voice.playback) for voice in new}
            # A strip begins at full volume, so none may be heard before it has its own.
            self._device.lock()
            try:
                for voice, own in sounds.items():
                    self._strips[voice] = [self._sequence.add(sound, 0, _FOREVER, 0) for sound in own]
                self._set_volumes(gains)
            finally:
                self._device.unlock()
        else:
            self._set_volumes(gains)
        if not self._started:  # no sooner, or the time taken to load would be missing from the start of each sound
            self._device.play(self._sequence)
            self._started = True

    def close(self) -> None:
        self._device.stopAll()

    def _set_volumes(self, gains: Mapping[Voice, Array]) -> None:
        for voice, own in gains.items():
            for strip, gain in zip(self._strips[voice], own.ravel().tolist(), strict=True):
                _set_volume(strip, gain)

    def _sounds_of(self, playback: Playback) -> list[Any]:
        if playback not in self._sounds:
            clip = load_clip(playback)
            bands = np.empty((3, max(round(clip.seconds * RATE), 1), 2), np.float32)
            for first in range(0, bands.shape[1], BLOCK):
                block = bands[:, first : first + BLOCK]
                block[:] = split(clip, playback.loop, first, block.shape[1])
            ears = [aud.Sound.buffer(np.tile(ear, (4096, 1)), RATE).loop(-1) for ear in np.eye(2, dtype=np.float32)]
            sounds = [aud.Sound.buffer(band, RATE).loop(-1 if playback.loop else 0) for band in bands]
            self._sounds[playback] = [sound.modulate(ear) for sound in sounds for ear in ears]
        return self._sounds[playback]


def _set_volume(strip: Any, gain: float) -> None:
    strip.setAnimationData(aud.AP_VOLUME, 0, [max(gain, 1e-7)], False)  # it slides to any volume but zero
