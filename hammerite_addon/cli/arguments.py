"""What the commands take, and which files each level's run reads and writes."""

import glob
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..core.plan.palette import OVERLAYS
from ..core.problems.errors import HammeriteError
from ..core.quake.maps import UNITS_PER_METRE

OUTPUTS = ("output", "gltf", "answers")
_STATUSES = "Exit status: 0 done; 1 the level has errors, or warnings under --strict; 2 wrong usage or a bad file."
_LEVEL_NAME = "; {name} stands for the level's name"


def make_parser(inside_blender: bool) -> ArgumentParser:
    """Levels are named after the command. Inside Blender they need not be, and then the level is the open file."""
    parser = ArgumentParser(
        prog="blender -b LEVEL.blend -c hammerite" if inside_blender else "hammerite",
        description="Export, check, draw and listen to levels.",
        epilog=_STATUSES,
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def level_command(name: str, summary: str, writes: str | None, takes_graphs: bool = False) -> ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, epilog=_STATUSES)
        if not inside_blender:
            kinds = ".blend files or Quake .map files" + (", or exported .json graphs" if takes_graphs else "")
            command.add_argument("levels", nargs="+", metavar="LEVEL", help=f"{kinds}; * and ? work in any shell")
            command.add_argument("--blender", metavar="PATH", help="by default $BLENDER, or else one that is found")
        else:
            command.add_argument("levels", nargs="*", metavar="LEVEL", help="files to read instead of the open one")
        if writes:
            command.add_argument("-o", "--output", required=True, metavar=writes, help=f"what to write{_LEVEL_NAME}")
        command.add_argument("--scene", help="by default the scene that was open when the file was saved")
        command.add_argument("--strict", action="store_true", help="fail on warnings too")
        maps = command.add_argument_group("for a Quake map")
        maps.add_argument("--units-per-metre", type=float, default=UNITS_PER_METRE, metavar="N", help="by default 32")
        maps.add_argument("--textures", metavar="FOLDER", help="where its textures' images are")
        command.set_defaults(takes_graphs=takes_graphs)
        return command

    export = level_command("export", "write the audio graph", "GRAPH.json")
    export.add_argument("--up", choices=("Y", "Z"), type=str.upper, default="Y", help="Y, as in glTF, by default")
    export.add_argument("--gltf", metavar="LEVEL.glb", help=f"write the level's glTF too{_LEVEL_NAME}")
    export.add_argument("--no-bake", action="store_true", help="leave the baked sound out of the glTF")
    export.add_argument("--no-sounds", action="store_true", help="copy no sound files beside the glTF")
    export.add_argument("--answers", metavar="ANSWERS.json", help=f"write reference answers too{_LEVEL_NAME}")

    check = level_command("check", "list the level's problems", None, takes_graphs=True)
    check.add_argument("--json", action="store_true", help="print JSON instead of a line for each problem")

    plan = level_command("plan", "draw a floorplan", "PLAN.svg", takes_graphs=True)
    plan.add_argument("--view", choices=("top", "front", "side"), type=str.lower, default="top")
    plan.add_argument("--depth", type=float, metavar="METRES", help="where to slice, along the view's axis")
    plan.add_argument("--overlay", choices=[key.lower() for key in OVERLAYS], type=str.lower, default="rooms")

    listen = level_command("listen", "work out what is heard at some points", "HEARD.json", takes_graphs=True)
    listen.add_argument("--points", required=True, metavar="POINTS.json", help="a list of [x, y, z] in metres, Z up")

    walk = level_command("walk", "render what the animated listener hears", "WALK.wav")
    walk.add_argument("--listener", metavar="OBJECT", help="by default the scene's listener")

    diff = commands.add_parser("diff", help="compare two exported graphs", description="Compare two exported graphs.")
    diff.add_argument("old", metavar="OLD.json", type=Path)
    diff.add_argument("new", metavar="NEW.json", type=Path)
    diff.add_argument("--json", action="store_true", help="print JSON instead of a line for each change")
    diff.add_argument("--exit-code", action="store_true", help="exit with 1 if anything changed")
    return parser


def levels_named(options: Namespace) -> list[str]:
    """With * and ? expanded, which the shells of Windows leave to the program."""

    def expanded(word: str) -> list[str]:
        found = [] if Path(word).is_file() else glob.glob(word.replace("[", "[[]"), recursive=True)  # noqa: PTH207
        return sorted(found) or [word]

    return [level for word in getattr(options, "levels", []) for level in expanded(word)]


def jobs_for(options: Namespace, levels: list[str]) -> list[Namespace]:
    """The options for each level, with ``{name}`` filled in. No output may replace an input or another output."""
    taken = {_identity(path) for path in (*levels, getattr(options, "points", levels[0]))}
    jobs = []
    for level in levels:
        job = Namespace(**vars(options) | {"level": level, "levels": None})
        for key in OUTPUTS:
            if (pattern := getattr(options, key, None)) is None:
                continue
            if pattern.startswith("'") and pattern.endswith("'"):  # cmd.exe takes these for part of the path
                pattern = pattern[1:-1]
            path = pattern.replace("{name}", Path(level).stem)
            if key == "gltf" and Path(path).suffix.lower() != ".glb":
                raise HammeriteError(f"--gltf writes binary glTF, so {path} must end in .glb")
            if _identity(path) in taken:
                advice = ". Put {name} in the path" if len(levels) > 1 and path == pattern else ""
                raise HammeriteError(f"{path} would replace another file that this command reads or writes{advice}")
            taken.add(_identity(path))
            setattr(job, key, path)
        jobs.append(job)
    return jobs


def _identity(path: str) -> str:
    """The same for any two spellings of one file."""
    return os.path.normcase(os.path.realpath(path))
