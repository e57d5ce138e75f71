"""Play in Godot: the level in a scratch project, with a first-person walk."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import IO

import bpy
from bpy.types import Context

from ..core.io.files import write_files
from ..core.level.graph import Graph
from ..core.problems.errors import HammeriteError
from ..core.steps import Steps, between
from .export import Outputs, export_steps
from .session import session

_OLDEST_GODOT = (4, 4)
_PROGRAM_NAMES = ("godot", "godot4", "org.godotengine.Godot", "/Applications/Godot.app/Contents/MacOS/Godot")
_ADDON = Path("addons", "hammerite")
_PROJECT = b"""config_version=5

[application]
config/name="Hammerite"
run/main_scene="res://main.tscn"

[editor_plugins]
enabled=PackedStringArray("res://addons/hammerite/plugin.cfg")

[rendering]
renderer/rendering_method="gl_compatibility"
anti_aliasing/quality/msaa_3d=2
"""
_SCENE = b"""[gd_scene format=3]

[ext_resource type="Script" path="res://addons/hammerite/walk/walk.gd" id="walk"]

[node name="Walk" type="Node3D"]
script = ExtResource("walk")
level_file = "res://level/level.glb"
"""


class Game:
    """The walk that is running, if any. The next one takes its place."""

    process: subprocess.Popen[bytes] | None = None

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()


def play_steps(context: Context, godot: str = "") -> Steps[Graph]:
    """Export the level, have Godot import it, and start the walk. With no program given, look for one."""
    program, folder, game = find_godot(godot), Path(bpy.app.tempdir, "hammerite-play"), session.of_file(Game)
    game.close()
    graph = yield from between(0, 0.6, _project_steps(context, folder))
    command, log = [program, "--path", str(folder)], folder / "import.log"
    with log.open("wb") as output, _started([*command, "--headless", "--import"], output) as importer:
        try:
            while importer.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    importer.wait(0.03)
                yield 0.8
        finally:
            importer.kill()  # after Esc
    if importer.returncode or not any(folder.glob(".godot/imported/level.glb-*.scn")):
        raise HammeriteError(f"Godot could not import the level. Its messages are in {log}")
    game.process = _started(command, None)
    return graph


def find_godot(chosen: str = "") -> str:
    """The chosen program, or that of $GODOT, or one that is installed. It must be new enough."""
    wanted = bpy.path.abspath(chosen) if chosen else os.environ.get("GODOT")
    names = [wanted, str(Path(wanted, "Contents", "MacOS", "Godot"))] if wanted else _PROGRAM_NAMES
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        problem = f"{wanted} is not a program" if wanted else "Godot was not found"
        raise HammeriteError(f"{problem}. Choose Godot's program in the Game panel, or in Hammerite's preferences")
    try:
        answer = subprocess.run([program, "--version"], capture_output=True, timeout=20).stdout.decode(errors="replace")
        version = tuple(int(part) for part in answer.split()[-1].split(".")[:2])
    except (OSError, subprocess.TimeoutExpired, IndexError, ValueError) as error:
        raise HammeriteError(f"{program} does not seem to be Godot") from error
    if version < _OLDEST_GODOT:
        raise HammeriteError(f"{program} is Godot {version[0]}.{version[-1]}, and Hammerite needs 4.4 or newer")
    return program


def _project_steps(context: Context, folder: Path) -> Steps[Graph]:
    """Godot's cache stays from one walk to the next, so that only what has changed is imported again."""
    graph = yield from export_steps(context, Outputs(gltf=folder / "level" / "level.glb"))
    if not len(graph.rooms):
        raise HammeriteError("There is no room to walk in. Add an air brush first")
    # The build puts the add-on into the extension. In a checkout it lies beside the package.
    package = Path(__file__).parents[1]
    addon = next(each for each in (package / "godot" / _ADDON, package.parent / "godot" / _ADDON) if each.is_dir())
    sources = {folder / _ADDON / path.relative_to(addon): path for path in addon.rglob("*") if path.is_file()}
    contents = {target: path.read_bytes() for target, path in sources.items()}
    contents |= {folder / "project.godot": _PROJECT, folder / "main.tscn": _SCENE}
    write_files({path: content for path, content in contents.items() if not path.exists()})
    return graph


def _started(command: list[str], output: IO[bytes] | None) -> subprocess.Popen[bytes]:
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
