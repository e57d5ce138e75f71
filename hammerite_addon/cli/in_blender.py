"""``blender -b level.blend -c hammerite ...``"""

from contextlib import ExitStack
from dataclasses import dataclass

import bpy
from bpy.app.handlers import persistent

from ..scene.session import session
from .arguments import levels_named, make_parser
from .program import run
from .scene_commands import run_on_blend


@dataclass
class _Loaded:
    """Given a file that it cannot read, Blender carries on with its default scene, at times under that file's name.

    So the open file counts as the level only if its loading was seen.
    """

    path: str | None = None


@persistent
def _note_loading(path: str, *_: object) -> None:
    session.of_file(_Loaded).path = bpy.data.filepath if path else None


def _execute(arguments: list[str]) -> int:
    try:
        options = make_parser(inside_blender=True).parse_args(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    levels = levels_named(options) or [bpy.data.filepath]
    return run(options, levels, lambda job: run_on_blend(job, job.level == session.of_file(_Loaded).path))


def register(undo: ExitStack) -> None:
    undo.callback(bpy.utils.unregister_cli_command, bpy.utils.register_cli_command("hammerite", _execute))


HANDLERS = (("load_post", _note_loading),)
