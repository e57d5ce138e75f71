"""The weather and sounds that play, and their clips."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from bpy.types import Scene

from ...core.arrays.indexing import Array
from ...core.level.entities import Entities, Sound
from ...core.problems.errors import HammeriteError
from ...core.sound.render.hearing import Source
from ...core.sound.render.resampling import resampled
from ...core.sound.render.wav import Clip, OtherFormatError, check_length, read_wav
from .audaspace import aud
from .files import is_missing, sound_path


class Playback(NamedTuple):
    """All that decides a voice's samples."""

    path: Path
    loop: bool
    mono: bool
    """A sound from one point has no sides of its own."""


class Voice(NamedTuple):
    """Stands for one source from one moment to the next."""

    name: str
    number: int
    """Instances share a name."""
    playback: Playback


class Cast:
    """Tells which sources play. It looks for each file once."""

    def __init__(self) -> None:
        self._folder = ""
        self._paths: dict[str, Path | None] = {}

    def voices(self, scene: Scene, entities: Entities) -> dict[Voice, Source]:
        found, seen = {}, Counter[str]()
        sources: tuple[Source, ...] = (*entities.weather, *entities.sounds)
        for source in sources:
            if source.autoplay and source.sound_file and (path := self._path(scene, source.sound_file)):
                playback = Playback(path, source.loop, isinstance(source, Sound))
                found[Voice(source.name, seen[source.name], playback)] = source
                seen[source.name] += 1
        return found

    @property
    def missing(self) -> list[str]:
        """A message for each file that was not found."""
        return [f'The sound file "{name}" is missing' for name, path in self._paths.items() if path is None]

    def refusal(self) -> HammeriteError:
        reasons = self.missing or ["Give a Weather or Sound object a sound file, with Autoplay on"]
        return HammeriteError(". ".join(["There is nothing to play", *reasons]))

    def _path(self, scene: Scene, sound_file: str) -> Path | None:
        if self._folder != scene.hammerite.hearing.sounds_folder:
            self._folder, self._paths = scene.hammerite.hearing.sounds_folder, {}
        if sound_file not in self._paths:
            self._paths[sound_file] = None if is_missing(scene, sound_file) else sound_path(scene, sound_file)
        return self._paths[sound_file]


def load_samples(playback: Playback) -> Array:
    """(channels, samples), mono or stereo, at the rate of the mix."""
    try:
        clip = read_wav(playback.path)
    except OtherFormatError as error:
        if aud is None:
            raise HammeriteError(f"{error}, and this Blender has no aud module to read other formats") from error
        clip = _decode(playback.path)
    return resampled(clip.mono() if playback.mono or clip.samples.shape[1] > 2 else clip, playback.loop)


def _decode(path: Path) -> Clip:
    try:
        sound = aud.Sound.file(str(path))
        rate, channels = sound.specs
        check_length(path, sound.length * channels)
        samples = sound.data()
    except aud.error as error:
        raise HammeriteError(f"{path.name} is not a sound file that Blender can read") from error
    if not samples.size:
        raise HammeriteError(f"{path.name} holds no samples")
    return Clip(samples.reshape(-1, channels), round(rate))
