"""Finds the user's Blender."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from ...core.problems.errors import HammeriteError

if sys.platform == "win32":
    import winreg

_FLATPAK = "org.blender.Blender"
_INSIDE_A_FOLDER = ("blender.exe", "blender", "Contents/MacOS/Blender", "Blender.app/Contents/MacOS/Blender")
_STEAM_AT_HOME = (
    ".steam/steam",
    ".local/share/Steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    "snap/steam/common/.local/share/Steam",
    "Library/Application Support/Steam",
)


def blender_command(name: str | None) -> list[str]:
    """The words that start Blender: the one named here or in ``$BLENDER``, or else the first that is found."""
    name = name or os.environ.get("BLENDER")
    places = [name] if name else chain(["blender", _FLATPAK], map(str, _usual_places()))
    program = next(filter(None, map(_program_at, places)), None)
    if not program:
        where = f'as "{name}"' if name else "on the PATH or where it is usually installed"
        raise HammeriteError(f"Cannot find Blender {where}. Give its path in --blender, or in the variable BLENDER")
    if Path(program).name == _FLATPAK and (flatpak := shutil.which("flatpak")):
        return [flatpak, "run", "--filesystem=/tmp", _FLATPAK]  # it sees the user's other folders already
    return [program]


def _program_at(place: str) -> str | None:
    """The place may be a command, a program, its folder or its macOS bundle."""
    inside = (str(Path(place, name)) for name in _INSIDE_A_FOLDER)
    return next(filter(None, map(shutil.which, (place, *inside))), None)


def _usual_places() -> Iterator[Path]:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111, because Path.home() fails for a user who has none
    for programs in _named_folders("ProgramFiles", "ProgramW6432"):
        yield from _newest_first(programs / "Blender Foundation", "Blender*")
    for applications in (Path("/Applications"), home / "Applications"):
        yield from _newest_first(applications, "Blender*.app")
    yield from (Path("/snap/bin/blender"), Path("/var/lib/snapd/snap/bin/blender"))
    for data in (*_named_folders("XDG_DATA_HOME"), home / ".local/share", Path("/var/lib")):
        yield data / "flatpak/exports/bin" / _FLATPAK
    for steam in _steam_folders(home):
        yield from (library / "steamapps/common/Blender" for library in (steam, *_other_libraries(steam)))


def _named_folders(*variables: str) -> list[Path]:
    return [Path(folder) for variable in variables if (folder := os.environ.get(variable))]


def _newest_first(folder: Path, pattern: str) -> list[Path]:
    """A name without a version, such as Blender.app, is the one that its user keeps up to date."""

    def version(path: Path) -> list[int]:
        return [int(number) for number in re.findall(r"[0-9]+", path.name)] or [sys.maxsize]

    return sorted(folder.glob(pattern), key=version, reverse=True)


def _steam_folders(home: Path) -> list[Path]:
    folders = [programs / "Steam" for programs in _named_folders("ProgramFiles(x86)", "ProgramFiles")]
    if sys.platform == "win32":
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Software\Valve\Steam") as key:
            folders.append(Path(winreg.QueryValueEx(key, "SteamPath")[0]))
    return folders + [home / folder for folder in _STEAM_AT_HOME]


def _other_libraries(steam: Path) -> list[Path]:
    """Steam lists the drives that it installs on."""
    try:
        listing = (steam / "steamapps/libraryfolders.vdf").read_text("utf-8", "replace")
    except OSError:
        return []
    return [Path(path.replace("\\\\", "\\")) for path in re.findall(r'"path"\s+"(.+)"', listing)]
