"""Making live rebuilds safe for undo.

Undo keeps a data-block as it stands if it is the same in both undo steps, though it may have changed since the later
one. A live rebuild pushes no step, so a collection could be kept that points at an object which undo has just freed.
Before an undo, then, whatever pointers live rebuilds have added since the last step are taken out again. The rebuild
that follows the undo puts back what is needed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import bpy
from bpy.app.handlers import persistent
from bpy.types import ID, Mesh

from ..session import session


@dataclass
class _Provisional:
    """What has been done since the last undo step. Data-blocks are known by ``session_uid``."""

    made: set[int] = field(default_factory=set)
    repainted: set[int] = field(default_factory=set)
    last_step: int = 0
    depth: int = 0


@contextmanager
def without_undo_step() -> Iterator[None]:
    state = session.of_file(_Provisional)
    _forget_if_pushed(state)
    state.depth += 1
    try:
        yield
    finally:
        state.depth -= 1


def note_made(block: ID) -> None:
    if (state := session.of_file(_Provisional)).depth:
        state.made.add(block.session_uid)


def note_repainted(mesh: Mesh) -> None:
    if (state := session.of_file(_Provisional)).depth:
        state.repainted.add(mesh.session_uid)


def note_undo_step() -> None:
    # Edit Mode's steps hold just the edited mesh.
    if bpy.context.mode == "OBJECT":
        state = session.of_file(_Provisional)
        state.made, state.repainted = set(), set()


def _forget_if_pushed(state: _Provisional) -> None:
    """A step can only be seen by the operator that pushed it."""
    operators = [each for each in bpy.context.window_manager.operators if "UNDO" in each.bl_options]
    latest = operators[-1].as_pointer() if operators else 0
    if latest != state.last_step:
        note_undo_step()
    state.last_step = latest


@persistent
def _take_back(*_: object) -> None:
    state = session.of_file(_Provisional)
    if not state.made and not state.repainted:
        return
    _forget_if_pushed(state)
    for mesh in bpy.data.meshes:
        if mesh.session_uid in state.repainted:
            mesh.materials.clear()
    blocks = (*bpy.data.objects, *bpy.data.meshes, *bpy.data.collections)
    # A collection that the user has put something in is in an undo step for certain.
    ours = [each for each in blocks if each.session_uid in state.made and not _holds_others(each, state.made)]
    bpy.data.batch_remove(ours)
    state.made, state.repainted = set(), set()


def _holds_others(block: ID, ours: set[int]) -> bool:
    members = (*block.all_objects, *block.children_recursive) if isinstance(block, bpy.types.Collection) else ()
    return any(each.session_uid not in ours for each in members)


HANDLERS = (("undo_pre", _take_back), ("redo_pre", _take_back))
