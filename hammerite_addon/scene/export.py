"""Exports the level's audio graph and glTF."""

from dataclasses import replace
from pathlib import Path

from bpy.types import Context

from ..core.formats.axes import Up
from ..core.formats.files import write_files
from ..core.formats.graph.order import in_order
from ..core.formats.graph.writing import graph_json
from ..core.level.graph import Graph
from ..core.problems.diagnostics import Diagnostic
from ..core.problems.errors import HammeriteError
from ..core.steps import Steps, between, finish
from ..core.tiles.summary import TilemapSummary
from .gltf import level_gltf
from .gltf.sounds import SoundCopies, sound_copies
from .rebuild import rebuild, rebuild_steps
from .tiles.export import tilemap_rooms

_ERRORS_QUOTED = 5


def checked_graph(context: Context) -> Graph:
    """Rebuild, and return the graph as it is exported: in order, and with every problem of the level."""
    graph, tilemaps = rebuild(context), tilemap_rooms(context)
    problems = [_warning_of(tilemap) for tilemap in tilemaps if tilemap.problem]
    if not tilemaps and not len(graph.rooms):
        message = f'Scene "{context.scene.name}" has no rooms: it needs an air brush or a tilemap'
        problems.append(Diagnostic("warning", "no-rooms", message, (), (0.0, 0.0, 0.0)))
    return in_order(replace(graph, diagnostics=(*graph.diagnostics, *problems)))


def _warning_of(tilemap: TilemapSummary) -> Diagnostic:
    x, y, z, _ = (row[3] for row in tilemap.matrix)
    return Diagnostic("warning", "tilemap", f'Tilemap "{tilemap.name}": {tilemap.problem}', (tilemap.name,), (x, y, z))


def exportable_graph(context: Context) -> Graph:
    """The same, but a level with errors is refused."""
    graph = checked_graph(context)
    if errors := [problem.message for problem in graph.diagnostics if problem.severity == "error"]:
        if len(errors) > _ERRORS_QUOTED:
            errors[_ERRORS_QUOTED:] = [f"and {len(errors) - _ERRORS_QUOTED} more"]
        raise HammeriteError("\n".join(["The level has errors, so it was not exported:", *errors]))
    return graph


def write_export(
    context: Context, graph: Graph, path: Path | None, up: Up = "Y", gltf: Path | None = None
) -> list[str]:
    """Write the graph, the level for an engine, or both, and return warnings. If any file fails, none changes."""
    return finish(_writing_steps(context, graph, path, up, gltf))


def _writing_steps(
    context: Context, graph: Graph, path: Path | None, up: Up, gltf: Path | None, with_sounds: bool = True
) -> Steps[list[str]]:
    contents, sounds = {}, SoundCopies()
    if gltf:
        yield 0
        if with_sounds:
            sounds = sound_copies(context.scene, graph.entities, gltf)
        glb = level_gltf(context, graph)
        glb.record["sounds"] = sounds.checksums
        contents[gltf] = bytes(glb)
    if path:
        contents[path] = graph_json(graph, up, tilemap_rooms(context))
    write_files(sounds.contents | contents)
    return sounds.warnings


def export_audio_graph(context: Context, path: Path, up: Up = "Y") -> Graph:
    graph = exportable_graph(context)
    write_export(context, graph, path, up)
    return graph


def export_gltf(context: Context, path: Path, with_graph: bool = True, with_sounds: bool = True) -> Graph:
    return finish(export_gltf_steps(context, path, with_graph, with_sounds))


def export_gltf_steps(context: Context, path: Path, with_graph: bool = True, with_sounds: bool = True) -> Steps[Graph]:
    """The graph that it returns has the export's own warnings too."""
    yield from between(0, 0.1, rebuild_steps(context))
    graph, beside = exportable_graph(context), path.parent / f"{path.stem}.graph.json" if with_graph else None
    messages = yield from between(0.1, 1, _writing_steps(context, graph, beside, "Y", path, with_sounds))
    warnings = [Diagnostic("warning", "sound-not-copied", message, (), (0.0, 0.0, 0.0)) for message in messages]
    return replace(graph, diagnostics=(*warnings, *graph.diagnostics))
