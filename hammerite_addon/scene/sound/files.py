"""Where sound files are, and whether Blender can play them."""

import os
from pathlib import Path

import bpy
from bpy.types import Scene

from ...core.problems.errors import HammeriteError
from ...core.sound.render.rain import write_rain

_RAIN = "synthetic-rain.wav"


def _absolute(path: str) -> Path:
    # A file saved on Windows holds backslashes. Links stay unresolved, so that a name is the same on every machine.
    return Path(os.path.abspath(bpy.path.abspath(path.replace("\\", os.sep))))  # noqa: PTH100


def sounds_folder(scene: Scene) -> Path:
    return _absolute(scene.hammerite.hearing.sounds_folder or "//")


def sound_path(scene: Scene, sound_file: str) -> Path:
    """The file that a ``sound_file`` means. It may also be absolute, or start at the .blend file with ``//``."""
    if sound_file.startswith("//"):
        return _absolute(sound_file)
    return _absolute(str(sounds_folder(scene) / sound_file.replace("\\", os.sep)))


def name_in_folder(scene: Scene, sound_file: str) -> str:
    """The path as a game wants it: from the sounds folder, with forward slashes. One outside it stays as it is."""
    path, folder = sound_path(scene, sound_file), sounds_folder(scene)
    return path.relative_to(folder).as_posix() if folder in path.parents else sound_file


def is_missing(scene: Scene, sound_file: str) -> bool:
    # Unlike Path.is_file, this never raises, whatever was typed.
    return bool(sound_file) and not os.path.isfile(sound_path(scene, sound_file))  # noqa: PTH113


def make_rain(scene: Scene) -> str:
    """Write a loop of rain into the sounds folder, unless it is there already. Return its ``sound_file``."""
    if not bpy.data.filepath and (scene.hammerite.hearing.sounds_folder or "//").startswith("//"):
        raise HammeriteError("The rain needs a place to go. Save this file first, or choose a sounds folder")
    if is_missing(scene, _RAIN):
        write_rain(sound_path(scene, _RAIN))
    return _RAIN
