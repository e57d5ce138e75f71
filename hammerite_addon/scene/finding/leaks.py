"""Keeping the leak problem true while a level's walls are edited.

To tell takes a search for rooms, which is too slow to be part of the rebuild. It is left out altogether
while the carve shows that solids wall the rooms in.
"""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

import numpy as np
from bpy.types import Context, Object, PropertyGroup, Scene

from ...core import finding as core
from ...core.arrays.indexing import Array
from ...core.finding import SMALLEST_ROOM, WIDEST_OPENING, WalledLevel
from ...core.finding.matching import match_rooms
from ...core.geometry import polygons as poly
from ...core.level.brush import Brush
from ...core.level.graph import Graph
from ...core.level.tables import WallState
from ...core.problems.diagnostics import Diagnostic
from ...core.problems.errors import HammeriteError
from ...core.steps import Steps, Task
from ..rebuild import annotators, inspectors
from ..session import session
from ..sync import watch
from ..sync.identity import objects_with
from ..sync.reader import keys_of, read
from .as_found import is_found
from .finding import find_rooms
from .scope import digest_of, scope_of

Problems = tuple[Diagnostic, ...]

_SMALLEST_HOLE = 0.002
"""In square metres. Less is a crack, which a search closes."""
_STRIDE = 0.1
_LEAK = "The level leaks into the void here. Close the hole, or put an air brush round the level."
_SEALED = "The level is sealed now, but its rooms were found while it was not. Find them again."


@dataclass(frozen=True)
class _Search:
    """What was stored when rooms were found. The defaults are for solids that have no rooms yet."""

    name: str = ""
    walls: str = ""
    settings: tuple[float, float] = (WIDEST_OPENING, SMALLEST_ROOM)
    problems: Problems = ()


@dataclass
class _Check:
    walls: str
    problems: Problems
    """Until the task is done, those from before."""
    task: Task[Problems] | None


@dataclass
class _Checks:
    """A search has one only while its walls are not those that it stored."""

    of: dict[_Search, _Check] = field(default_factory=dict)
    seen: object = None
    """Stands for the scene as it was last looked at."""


@dataclass
class _Edits:
    """Ordinary meshes are not followed as brushes are, so any edit may have been to a wall."""

    count: int = 0


def with_leaks(context: Context, graph: Graph) -> Graph:
    checks = session.of_scene(context.scene, _Checks).of
    problems = [each for search in _searches(context.scene, graph) for each in checks.get(search, search).problems]
    return replace(graph, diagnostics=(*graph.diagnostics, *problems)) if problems else graph


def check_leaks(context: Context, graph: Graph, thorough: bool) -> Steps[None]:
    """Look at the scene at once, and return the work that is left. What an earlier call began goes on."""
    checks, searches = session.of_scene(context.scene, _Checks), _searches(context.scene, graph)
    edits = searches and (session.of_file(_Edits).count, len(context.view_layer.objects))
    seen = read(context, thorough=False).stamp, edits, searches
    if thorough or seen != checks.seen:
        now = {search: _check(context, graph, search, checks.of.get(search)) for search in searches}
        checks.of, checks.seen = {search: check for search, check in now.items() if check}, seen
    return _finishing([*checks.of.values()])


def _finishing(checks: list[_Check]) -> Steps[None]:
    for check in checks:
        while check.task and not check.task.advance(0):
            yield check.task.share
        if check.task:
            check.problems, check.task = check.task.result, None


def _searches(scene: Scene, graph: Graph) -> list[_Search]:
    """Those that may leak."""
    if not len(graph.rooms):
        return [_Search()] if len(graph.brushes) and graph.brushes.solid.all() else []
    # Version 0.2 did not store that, but a leak or a map's entities tell it.
    searches = scene.hammerite.searches
    return [_as_stored(each) for each in searches if each.may_leak or each.leak != "[]" or each.inside != "[]"]


def _as_stored(search: PropertyGroup) -> _Search:
    path = json.loads(search.leak)
    problems = (_leak(search.name, path, path[search.leak_at]),) if path else ()
    return _Search(search.name, search.walls, (search.widest_opening, search.smallest_room), problems)


def _leak(search: str, points: Sequence[Sequence[float]], hole: Sequence[float]) -> Diagnostic:
    position, *path = ((x, y, z) for x, y, z in (hole, *points))
    return Diagnostic("warning", "leak", _LEAK, (), position, search=search, path=tuple(path))


def _members(context: Context, search: str) -> list[Object]:
    """What to select, so that Find Rooms does this search again."""
    reading = read(context, thorough=False)
    if not search:
        return [*objects_with(reading.keys).values()]
    air = objects_with([uid for uid, keys in reading.keys.items() if not reading.brushes[keys[0]].solid])
    return [obj for obj in air.values() if is_found(obj) and obj.hammerite.found.search == search]


def _check(context: Context, graph: Graph, search: _Search, last: _Check | None) -> _Check | None:
    if not (members := _members(context, search.name)):
        return _Check("", (), None)
    keys = [key for obj in members for key in keys_of(context.scene, obj)]
    was_sealed = search.name and not search.problems
    if was_sealed and _are_walled_in(graph, keys):
        return None
    scope = scope_of(context, members)
    # The world round an air brush is solid, so one that the user has added closes whatever hole it covers.
    added = [replace(brush, solid=True) for key, brush in scope.others.items() if key not in scope.found]
    level = replace(scope.level, solids=[*scope.level.solids, *added])
    if (walls := digest_of(level)) == search.walls:
        return None
    if last and last.walls == walls:
        return last
    if was_sealed and not level.inside:
        level = replace(level, inside=graph.rooms.center[np.isin(graph.rooms.brush, keys)].tolist())
    steps = _problems(search, level, graph, scope.others, set(scope.as_found))
    return _Check(walls, (last or search).problems, Task(steps))


def _are_walled_in(graph: Graph, brushes: list[int]) -> bool:
    """Where a wall is taken away, the brush's own face shows instead."""
    walls = graph.rooms.walls.values
    own = (walls.state <= WallState.COVERED) & np.isin(walls.source, brushes)
    return bool(poly.areas(walls.polygon[own]).sum() < _SMALLEST_HOLE)


def _problems(
    search: _Search, level: WalledLevel, graph: Graph, air: dict[int, Brush], found: set[int]
) -> Steps[Problems]:
    try:
        now = yield from core.find_rooms(level, *search.settings)
    except HammeriteError:  # there is no air to leak
        return ()
    if len(now.leak):
        hole = now.leak[now.leak_at] if search.problems else _where_it_leaves(graph, now.leak, now.leak_at)
        return (_leak(search.name, now.leak.round(3).tolist(), hole.round(3).tolist()),)
    # A room that was wide open to the void was taken for a part of it, or the void for a room.
    if not search.problems or set(match_rooms(now.rooms, air, found).values()) == found:
        return ()
    return (replace(search.problems[0], code="rooms-out-of-date", message=_SEALED, path=()),)


def _where_it_leaves(graph: Graph, path: Array, guess: int) -> Array:
    """The rooms of a level that was sealed show where its hole is, even one so wide that a search sees none."""
    lengths = np.append(0, poly.norm(np.diff(path, axis=0)).cumsum())
    points = np.column_stack([np.interp(np.arange(0, lengths[-1], _STRIDE), lengths, axis) for axis in path.T])
    inside = graph.rooms_at(points) > 0
    leaving = np.flatnonzero(inside[:-1] & ~inside[1:])
    return points[leaving[-1] + 1] if len(leaving) else path[guess]


def find_again(context: Context, problem: Diagnostic) -> Steps[object]:
    return find_rooms(context, _members(context, problem.search))


def _count_edit(objects: list[Object]) -> None:
    session.of_file(_Edits).count += bool(objects)


def register(undo: ExitStack) -> None:
    annotators.add(undo, with_leaks)
    inspectors.add(undo, check_leaks)
    watch.on_edit.add(undo, _count_edit)
