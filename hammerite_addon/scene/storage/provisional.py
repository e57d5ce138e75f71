"""Making live rebuilds safe for undo.

Undo keeps a data-block as it stands if it is the same in both undo steps, though it may have changed since the later
one. A live rebuild pushes no step, so a collection could be kept that points at an object which undo has just freed.
Before an undo, then, whatever pointers live rebuilds have added since the last step are taken out again. The rebuild
that follows the undo puts back what is needed.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy
from bpy.app.handlers import persistent
from bpy.types import ID, Mesh

_made: set[int] = set()
_repainted: set[int] = set()
_last_step = [0]
_depth: list[None] = []


@contextmanager
def without_undo_step() -> Iterator[None]:
    _forget_if_pushed()
    _depth.append(None)
    try:
        yield
    finally:
        _depth.pop()


def note_made(block: ID) -> None:
    if _depth:
        _made.add(block.session_uid)


def note_repainted(mesh: Mesh) -> None:
    if _depth:
        _repainted.add(mesh.session_uid)


def note_undo_step() -> None:
    # Edit Mode's steps hold just the edited mesh.
    if bpy.context.mode == "OBJECT":
        _forget()


def _forget_if_pushed() -> None:
    """A step can only be seen by the operator that pushed it."""
    operators = [each for each in bpy.context.window_manager.operators if "UNDO" in each.bl_options]
    latest = operators[-1].as_pointer() if operators else 0
    if latest != _last_step[0]:
        note_undo_step()
    _last_step[0] = latest


@persistent
def _forget(*_: object) -> None:
    _made.clear()
    _repainted.clear()


@persistent
def _take_back(*_: object) -> None:
    if not _made and not _repainted:
        return
    _forget_if_pushed()
    for mesh in bpy.data.meshes:
        if mesh.session_uid in _repainted:
            mesh.materials.clear()
    blocks = (*bpy.data.objects, *bpy.data.meshes, *bpy.data.collections)
    # A collection that the user has put something in is in an undo step for certain.
    ours = [each for each in blocks if each.session_uid in _made and not _holds_others(each)]
    bpy.data.batch_remove(ours)
    _forget()


def _holds_others(block: ID) -> bool:
    members = (*block.all_objects, *block.children_recursive) if isinstance(block, bpy.types.Collection) else ()
    return any(each.session_uid not in _made for each in members)


def register(undo: ExitStack) -> None:
    undo.callback(_forget)


HANDLERS = (("undo_pre", _take_back), ("redo_pre", _take_back), ("load_post", _forget))
