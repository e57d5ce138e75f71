"""Runs a command on a .blend or a Quake map, inside Blender."""

from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ..core.carve import carve
from ..core.level.graph import Graph
from ..core.problems.diagnostics import Diagnostic
from ..core.problems.errors import HammeriteError
from ..core.steps import finish
from ..scene.export import Outputs, checked_graph, writing_steps
from ..scene.quake.importing import import_map
from ..scene.sound.walk import render_walk
from .commands import GRAPH_COMMANDS, perform
from .outcome import Outcome


def run_on_blend(job: Namespace, already_open: bool) -> Outcome:
    is_map, notes = Path(job.level).suffix.lower() == ".map", []
    with ExitStack() as overrides:

        def read_level() -> Graph:
            if is_map:
                bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
            elif not already_open:
                _open(job.level)
            overrides.enter_context(bpy.context.temp_override(**_saved_view(job)))
            if is_map:
                textures = Path(job.textures) if job.textures else None
                notes.extend(finish(import_map(bpy.context, Path(job.level), job.units_per_metre, textures)).notes)
            return _graph_or_refusal()

        outcome = perform(job, read_level, {**GRAPH_COMMANDS, "export": _export, "walk": _walk}[job.command])
    return replace(outcome, notes=notes + outcome.notes)


def _saved_view(job: Namespace) -> dict[str, Any]:
    """The window, scene and view layer as they were saved. Under ``-c``, Blender 4 has no window in its context."""
    window = next(iter(bpy.context.window_manager.windows), None)
    scene = window.scene if window else bpy.context.scene
    if job.scene is not None:
        scene = _named(bpy.data.scenes, job.scene, f"{job.level} has no scene")
    if not window:
        return {"scene": scene, "view_layer": scene.view_layers[0]}
    window.scene = scene
    return {"window": window, "scene": scene, "view_layer": window.view_layer}


def _graph_or_refusal() -> Graph:
    """What stops the rebuild, such as a limit or a bad tilemap setting, is an error of the level like any other."""
    try:
        return checked_graph(bpy.context)
    except HammeriteError as error:
        return replace(carve({}).graph, diagnostics=(Diagnostic("error", "cannot-build", str(error), (), (0, 0, 0)),))


def _open(level: str) -> None:
    if not level:
        raise HammeriteError("No level is open: its .blend is missing or unreadable, or was not named before -c")
    try:
        bpy.ops.wm.open_mainfile(filepath=str(Path(level).absolute()))
    except RuntimeError as error:
        cause = str(error).strip().removeprefix("Error: ")
        raise HammeriteError(f"Blender {bpy.app.version_string} cannot open {level}: {cause}") from error


def _named(collection: bpy.types.bpy_prop_collection, name: str, complaint: str) -> bpy.types.ID:
    if name not in collection:
        raise HammeriteError(f'{complaint} called "{name}"')
    return collection[name]


def _export(job: Namespace, graph: Graph) -> list[str]:
    gltf, answers = (Path(path) if path else None for path in (job.gltf, job.answers))
    outputs = Outputs(Path(job.output), job.up, gltf, not job.no_bake, not job.no_sounds, answers)
    return finish(writing_steps(bpy.context, graph, outputs))


def _walk(job: Namespace, graph: Graph) -> list[str]:
    listener = job.listener and _named(bpy.context.scene.objects, job.listener, f"{job.level} has no object")
    return render_walk(bpy.context, Path(job.output), listener or None)
