"""``blender -b level.blend -c hammerite ...``"""

from contextlib import ExitStack

import bpy
from bpy.app.handlers import persistent

from .arguments import make_parser
from .program import run
from .scene_commands import run_on_blend

# Given a file that it cannot read, Blender carries on with its default scene, at times under that file's name.
# So the open file counts as the level only if its loading was seen.
_loaded: set[str] = set()


@persistent
def _note_loading(path: str, *_: object) -> None:
    _loaded.clear()
    if path:
        _loaded.add(bpy.data.filepath)


def _execute(arguments: list[str]) -> int:
    try:
        options = make_parser(inside_blender=True).parse_args(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    return run(options, [bpy.data.filepath], lambda job: run_on_blend(job, already_open=job.level in _loaded))


def register(undo: ExitStack) -> None:
    undo.callback(bpy.utils.unregister_cli_command, bpy.utils.register_cli_command("hammerite", _execute))


HANDLERS = (("load_post", _note_loading),)
