"""Exports the level's audio graph and glTF."""

from dataclasses import dataclass, replace
from pathlib import Path

from bpy.types import Context

from ..core.formats.answers import answers_steps
from ..core.formats.graph.writing import graph_json
from ..core.io.axes import Up
from ..core.io.files import write_files
from ..core.io.json_text import json_bytes
from ..core.level.graph import Graph
from ..core.level.order import in_order
from ..core.problems.diagnostics import Diagnostic
from ..core.problems.errors import HammeriteError
from ..core.sound.acoustics import Acoustics
from ..core.steps import Steps, between, finish
from ..core.tiles.summary import TilemapSummary
from .gltf import level_gltf
from .gltf.sounds import SoundCopies, sound_copies
from .rebuild import inspected_steps
from .session import session
from .tiles.export import tilemap_rooms

_ERRORS_QUOTED = 5


@dataclass(frozen=True)
class Outputs:
    """The files that an export writes."""

    graph: Path | None = None
    up: Up = "Y"
    """The graph's. The others always have Y up."""
    gltf: Path | None = None
    with_bake: bool = True
    with_sounds: bool = True
    """Whether sound files are copied beside the glTF."""
    answers: Path | None = None


class _LastBake:
    """Most exports follow a change to props, lights or sounds, which needs no new bake."""

    digest, content = "", b""

    def steps(self, acoustics: Acoustics) -> Steps[bytes]:
        if self.digest != acoustics.baker.digest:
            self.content = yield from acoustics.baking()
            self.digest = acoustics.baker.digest
        return self.content


def checked_graph(context: Context) -> Graph:
    """Rebuild, and return the graph as it is exported: in order, and with every problem of the level."""
    return _as_exported(context, finish(inspected_steps(context)))


def _as_exported(context: Context, graph: Graph) -> Graph:
    tilemaps = tilemap_rooms(context)
    problems = [_warning_of(tilemap) for tilemap in tilemaps if tilemap.problem]
    if not tilemaps and not len(graph.rooms):
        message = f'Scene "{context.scene.name}" has no rooms: it needs an air brush or a tilemap'
        problems.append(Diagnostic("warning", "no-rooms", message, (), (0.0, 0.0, 0.0)))
    return in_order(replace(graph, diagnostics=(*graph.diagnostics, *problems)))


def _warning_of(tilemap: TilemapSummary) -> Diagnostic:
    x, y, z, _ = (row[3] for row in tilemap.matrix)
    return Diagnostic("warning", "tilemap", f'Tilemap "{tilemap.name}": {tilemap.problem}', (tilemap.name,), (x, y, z))


def _refusing_errors(graph: Graph) -> Graph:
    if errors := [problem.message for problem in graph.diagnostics if problem.severity == "error"]:
        if len(errors) > _ERRORS_QUOTED:
            errors[_ERRORS_QUOTED:] = [f"and {len(errors) - _ERRORS_QUOTED} more"]
        raise HammeriteError("\n".join(["The level has errors, so it was not exported:", *errors]))
    return graph


def writing_steps(context: Context, graph: Graph, outputs: Outputs) -> Steps[list[str]]:
    """Write the files, and return warnings. If any fails, none changes."""
    contents, sounds, acoustics = {}, SoundCopies(), Acoustics(graph)
    if outputs.gltf:
        if outputs.with_sounds:
            sounds = sound_copies(context.scene, graph.entities, outputs.gltf)
        baked = outputs.with_bake and len(graph.rooms)
        bake = (yield from between(0, 0.7, session.of_file(_LastBake).steps(acoustics))) if baked else b""
        glb = yield from between(0.7, 0.8, level_gltf(context, graph))
        glb.record["sounds"] = sounds.checksums
        if bake:
            glb.record["digest"] = acoustics.baker.digest
            glb.attach("bake", bake)
        contents[outputs.gltf] = bytes(glb)
    if outputs.answers:
        contents[outputs.answers] = json_bytes((yield from between(0.8, 1, answers_steps(acoustics))))
    if outputs.graph:
        contents[outputs.graph] = graph_json(graph, outputs.up, tilemap_rooms(context))
    write_files(sounds.contents | contents)
    return sounds.warnings


def export_audio_graph(context: Context, path: Path, up: Up = "Y") -> Graph:
    return finish(export_steps(context, Outputs(graph=path, up=up)))


def export_gltf(context: Context, path: Path, with_graph: bool = True) -> Graph:
    return finish(export_steps(context, Outputs(graph=beside(path, "graph") if with_graph else None, gltf=path)))


def beside(gltf: Path, kind: str) -> Path:
    return gltf.with_name(f"{gltf.stem}.{kind}.json")


def export_steps(context: Context, outputs: Outputs) -> Steps[Graph]:
    """Rebuild and write. The graph that it returns has the export's own warnings too."""
    graph = _refusing_errors(_as_exported(context, (yield from between(0, 0.1, inspected_steps(context)))))
    messages = yield from between(0.1, 1, writing_steps(context, graph, outputs))
    warnings = [Diagnostic("warning", "sound-not-copied", message, (), (0.0, 0.0, 0.0)) for message in messages]
    return replace(graph, diagnostics=(*warnings, *graph.diagnostics))
