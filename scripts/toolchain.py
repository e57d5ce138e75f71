#!/usr/bin/env python3
"""Find the programs that the scripts and tests need, and fetch those that a Debian-family machine lacks.

Blender publishes no Linux build for Arm, and stable distributions lag, so Blender and Godot come from Debian's own
packages: a release is unpacked under ~/.cache/hammerite, and its programs run through bubblewrap.

    toolchain.py blender-4 | blender-5 | godot | python | xvfb | gltf-validator     set that up and print its path
"""

import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from build import ROOT, build

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "hammerite")

_BLENDER = ["blender", "python3-numpy", "python3-requests", "libgl1", "libegl1", "libgl1-mesa-dri"]
_RELEASES = {"trixie": _BLENDER, "sid": [*_BLENDER, "python3-cattr", "godot"]}
_PROGRAMS = {"blender-4": ("trixie", "blender"), "blender-5": ("sid", "blender"), "godot": ("sid", "godot")}

# The system's folders come from the release, and all others from this machine.
_LAUNCHER = """#!/bin/sh
release={release}
set -- --chdir "$PWD" --setenv PATH /usr/bin {program} "$@"
for top in /*; do
  case $top in
    /usr | /etc | /bin | /sbin | /lib* | /dev | /proc) ;;
    *) [ -d "$top" ] && set -- --bind "$top" "$top" "$@" ;;
  esac
done
for top in usr etc bin lib lib64; do
  set -- --ro-bind-try "$release/$top" "/$top" "$@"
done
exec bwrap --die-with-parent --dev /dev --proc /proc "$@"
"""


class UnavailableError(SystemExit):
    """A program is missing and could not be fetched."""


def blender(version: str | None = None) -> str:
    """Debian's build of that major version, or else the machine's own."""
    if version:
        return fetch(f"blender-{version}")
    return _named("BLENDER") or shutil.which("blender") or fetch("blender-4")


def godot() -> str:
    return _named("GODOT") or shutil.which("godot") or fetch("godot")


def xvfb() -> str:
    return _system_program("Xvfb", "xvfb", "xauth")


def _system_program(name: str, *packages: str) -> str:
    """The path of a program, after installing the packages that hold it if it is missing."""
    if not shutil.which(name):
        _install_packages(*packages)
    return shutil.which(name) or name


def fetch(name: str) -> str:
    """The path that starts one of Debian's programs."""
    release, program = _PROGRAMS[name]
    _system_program("bwrap", "bubblewrap")
    tree = CACHE / release
    if not tree.exists():
        _unpack(release, tree)
    launcher, text = CACHE / name, _LAUNCHER.format(release=shlex.quote(str(tree)), program=program)
    if not launcher.exists() or launcher.read_text() != text:
        launcher.write_text(text)
        launcher.chmod(0o755)
    return str(launcher)


def gltf_validator() -> Path:
    """The folder of Khronos's validator, for Node's ``require``."""
    package = CACHE / "npm" / "node_modules" / "gltf-validator"
    npm = _system_program("npm", "nodejs", "npm")
    if not package.exists():
        _set_up(npm, "install", "--silent", "--prefix", str(CACHE / "npm"), "gltf-validator")
    return package


def development_python() -> str:
    """A Python with the development dependencies: this one if it has them, otherwise the one in .venv."""
    if all(
        find_spec(name) for name in ("pytest", "manifold3d", "pyroomacoustics", "jsonschema", "shapely", "importlinter")
    ):
        return sys.executable
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["dependency-groups"]["dev"]
    folder = ROOT / ".venv"
    python, record = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python"), folder / "requirements.txt"
    if not record.exists() or record.read_text().splitlines() != requirements:
        # Where a dependency has no wheel for this machine, pip compiles it.
        if not find_spec("ensurepip") or (shutil.which("apt-get") and not shutil.which("g++")):
            _install_packages("python3-venv", "python3-dev", "g++")
        _set_up(sys.executable, "-m", "venv", str(folder))
        _set_up(str(python), "-m", "pip", "install", "--quiet", *requirements)
        record.write_text("\n".join(requirements))
    return str(python)


def install_extension(program: str, profile: Path, archive: Path | None = None) -> dict[str, str]:
    """Install the extension, built afresh unless given, in a profile of its own. Return the environment to use it."""
    environment = {**os.environ, "BLENDER": program, "BLENDER_USER_RESOURCES": str(profile)}
    profile.mkdir(parents=True, exist_ok=True)
    command = [program, "-c", "extension", "install-file", "-r", "user_default", "-e", str(archive or build(profile))]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode or "Traceback" in done.stdout + done.stderr:
        sys.exit(f"{program} could not install the extension:\n{done.stdout}{done.stderr}")
    return environment


def _named(variable: str) -> str | None:
    if not (name := os.environ.get(variable)):
        return None
    if not (found := shutil.which(name)):
        sys.exit(f"${variable} is {name}, which is not a program")
    return str(Path(found).absolute())


def _unpack(release: str, tree: Path) -> None:
    print(f"Fetching Debian {release} into {tree} (about 1.3 GB)", file=sys.stderr, flush=True)
    _system_program("mmdebstrap", "mmdebstrap", "debian-archive-keyring")
    CACHE.mkdir(parents=True, exist_ok=True)
    unfinished = f"{tree}.unfinished"
    _set_up_as_root("rm", "-rf", "--one-file-system", unfinished)
    # Mirrors and caches may serve an index that is dated otherwise than this machine's clock.
    options = ["--quiet", "--variant=apt", '--aptopt=Acquire::Check-Date "false"']
    _set_up_as_root("mmdebstrap", *options, f"--include={','.join(_RELEASES[release])}", release, unfinished)
    _set_up_as_root("mv", unfinished, str(tree))


def _install_packages(*packages: str) -> None:
    if not shutil.which("apt-get"):
        raise UnavailableError(
            f"This machine has no apt-get to fetch {', '.join(packages)}. "
            "Install what is missing; $BLENDER and $GODOT name those two programs."
        )
    _set_up_as_root("apt-get", "update", "-qq")
    _set_up_as_root("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-qq", "-y", *packages)


def _set_up_as_root(*command: str) -> None:
    _set_up(*(["sudo"] if os.geteuid() else []), *command)


def _set_up(*command: str) -> None:
    if subprocess.run(command, stdout=sys.stderr).returncode:
        raise UnavailableError(f"Set-up failed at: {shlex.join(command)}")


if __name__ == "__main__":
    tools: dict[str, Callable[[], object]] = {name: partial(fetch, name) for name in _PROGRAMS}
    tools |= {"python": development_python, "xvfb": xvfb, "gltf-validator": gltf_validator}
    if len(sys.argv) != 2 or sys.argv[1] not in tools:
        sys.exit(__doc__)
    print(tools[sys.argv[1]]())
