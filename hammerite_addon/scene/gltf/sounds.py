"""The sound files that go beside an exported level, where an engine looks for them."""

import zlib
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from bpy.types import Scene

from ...core.formats.glb import read_record
from ...core.level.entities import Entities
from ...core.problems.errors import HammeriteError
from ..sound.files import is_missing, sound_path


def game_file(sound_file: str) -> str:
    """Its path from the game's sounds folder, or from the level. One from outside that folder keeps only its name."""
    path = PureWindowsPath(sound_file)  # which knows both kinds of slash
    outside = path.anchor or sound_file.startswith("//") or ".." in path.parts
    return sound_file.replace("\\", "/").rpartition("/")[2] if outside else path.as_posix() if sound_file else ""


@dataclass
class SoundCopies:
    contents: dict[Path, bytes] = field(default_factory=dict)
    """The files to write."""
    checksums: dict[str, int] = field(default_factory=dict)
    """By ``game_file``. The glTF keeps them, so that the next export can tell its own copies from the user's files."""
    warnings: list[str] = field(default_factory=list)


def sound_copies(scene: Scene, entities: Entities, gltf: Path) -> SoundCopies:
    copies, earlier = SoundCopies(), read_record(gltf).get("sounds", {})
    used = {each.sound_file for each in entities.weather} | {each.sound_file for each in entities.sounds}
    for sound_file in sorted(used):
        if not sound_file or is_missing(scene, sound_file):
            continue
        name, content = game_file(sound_file), _read(sound_path(scene, sound_file))
        target, checksum = gltf.parent / name, zlib.crc32(content)
        if copies.checksums.setdefault(name, checksum) != checksum:
            raise HammeriteError(f'Two sound files would both be "{name}" in the game. Rename "{sound_file}"')
        there = zlib.crc32(_read(target)) if target.exists() else None
        if there not in (None, checksum, earlier.get(name)):
            copies.warnings.append(f'"{sound_file}" was not copied, because {target} is another file')
        elif there != checksum:
            copies.contents[target] = content
    return copies


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise HammeriteError(f"Cannot read {path}: {error.strerror or error}") from error
