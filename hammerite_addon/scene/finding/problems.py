"""The problem of weather indoors, whose fix is Find Rooms."""

from contextlib import ExitStack
from dataclasses import dataclass, field, replace

import numpy as np
from bpy.types import Context, Scene

from ...core.arrays.indexing import Array, find
from ...core.finding.roofed import indoor_points
from ...core.level.brush import Zone
from ...core.level.graph import Graph
from ...core.problems.diagnostics import Diagnostic
from ...core.steps import Steps
from ..modelling.editing import brush_to_edit
from ..rebuild import annotators
from ..session import session
from ..sync.reader import source_of
from .as_found import is_found
from .finding import find_rooms


@dataclass
class _Looked:
    """The rooms with sky as they were last looked at, so that an edit has only its own to look at again."""

    marks: Array = field(default_factory=lambda: np.empty(0, np.int64))
    points: Array = field(default_factory=lambda: np.empty((0, 3)))


def with_problems(context: Context, graph: Graph) -> Graph:
    kept = [each for each in graph.diagnostics if not _is_thin_wall(context.scene, each)]
    problems = (*kept, *_roofed_rooms(context.scene, graph))
    return graph if problems == graph.diagnostics else replace(graph, diagnostics=problems)


def _is_thin_wall(scene: Scene, problem: Diagnostic) -> bool:
    """Found rooms come close only where something stands between them."""
    sources = (source_of(scene, key) for key in problem.brushes)
    return problem.code == "rooms-nearly-touch" and all(source and is_found(source) for source in sources)


def _roofed_rooms(scene: Scene, graph: Graph) -> list[Diagnostic]:
    rooms, brushes, looked = graph.rooms, graph.room_brushes, session.of_scene(scene, _Looked)
    rows = np.flatnonzero(rooms.open_to_sky & (brushes.zone == Zone.AUTO) & ~brushes.excluded)
    rows = rows[rooms.id[rows].argsort()]
    marks = rooms.revision[rows] ^ rooms.id[rows]
    known = find(looked.marks, marks)
    points = np.vstack([looked.points, np.zeros(3)])[known]
    if (known < 0).any():
        points[known < 0] = indoor_points(rooms[rows[known < 0]], graph.sky_materials)
    looked.marks, looked.points = marks, points
    problems, roofed = [], ~np.isnan(points[:, 0])
    for row, (x, y, z) in zip(rows[roofed], points[roofed].round(3).tolist(), strict=True):
        name, key = brushes.name[row], int(brushes.key[row])
        if (source := source_of(scene, key)) and not is_found(source):
            message = f'"{name}" is open to the sky, so it rains under this roof too. Find Rooms would part the two.'
            problems.append(Diagnostic("warning", "roofed-exterior", message, (name,), (x, y, z), (key,)))
    return problems


def divide_room(context: Context, problem: Diagnostic) -> Steps[object]:
    return find_rooms(context, [brush_to_edit(context.scene, problem.brushes[0])])


def register(undo: ExitStack) -> None:
    annotators.add(undo, with_problems)
