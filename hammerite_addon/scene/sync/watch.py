"""Noting what Blender reports as changed, so that only that is read again.

A scene is watched only once it has a brush, so that the handlers cost other scenes next to nothing.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import bpy
from bpy.app.handlers import persistent
from bpy.types import ID, Collection, Depsgraph, Object, Scene, ViewLayer

from ..hooks import Hook
from ..kinds import BRUSH_KINDS, kind_of
from ..record.entries import has_graph
from ..session import session

on_change: Hook[Callable[[], None]] = Hook()
"""Called whenever a watched scene may have changed."""
on_edit: Hook[Callable[[list[Object]], None]] = Hook()
"""Called with the objects edited in each update of any scene. Blender is slow to list them, so that is done once."""


@dataclass
class Watch:
    """What has happened to one scene since it was last read. Data-blocks are known by ``session_uid``."""

    changed: set[int] = field(default_factory=set)
    """Objects and collections."""
    reshaded: set[int] = field(default_factory=set)
    """Objects of which at most the materials have changed. Blender reports every object so when one is added."""
    dirty: bool = True
    """Whether anything at all has happened."""
    rewound: bool = True
    """Whether anything may have changed unseen, as on undo."""
    generated: set[int] = field(default_factory=set)
    """The generated objects, which are never read."""
    generated_dirty: bool = True
    """Whether someone else may have changed those since we last wrote them."""


@dataclass
class _Suppression:
    depth: int = 0


def watch_of(scene: Scene) -> Watch:
    return session.of_scene(scene, Watch)


def is_watched(scene: Scene) -> bool:
    return scene.session_uid in session.by_scene(Watch)


def note_change(block: ID) -> None:
    """For settings, which Blender does not report on an object that it is not evaluating."""
    _note({block.session_uid})


@contextmanager
def ignoring_changes(view_layer: ViewLayer) -> Iterator[None]:
    """Keep our own writes from counting as edits. The user's must have been evaluated already."""
    suppression = session.of_file(_Suppression)
    suppression.depth += 1
    try:
        yield
    finally:
        try:
            view_layer.update()
        finally:
            suppression.depth -= 1


def _note(uids: Iterable[int] = (), reshaded: Iterable[int] = ()) -> None:
    # An object may be in several scenes.
    watches = session.by_scene(Watch).values()
    for watch in watches:
        watch.changed.update(uids)
        watch.reshaded.update(reshaded)
        watch.dirty = True
    for listener in on_change if watches else ():
        listener()


def _brings_brushes(obj: Object) -> bool:
    members = obj.instance_collection.all_objects if obj.instance_collection else ()
    return any(kind_of(each) in BRUSH_KINDS for each in (obj, *members))


@persistent
def _on_evaluated(scene: Scene, depsgraph: Depsgraph) -> None:
    if session.of_file(_Suppression).depth or depsgraph.mode != "VIEWPORT":
        return
    watches, edited, reshaded = session.by_scene(Watch), [], []
    for update in depsgraph.updates:
        if update.is_updated_geometry or update.is_updated_transform or not update.is_updated_shading:
            edited.append(update.id.original)
        elif watches and isinstance(update.id, Object):
            reshaded.append(update.id.original.session_uid)
    objects = [each for each in edited if isinstance(each, Object)]
    for listener in on_edit:
        listener(objects)
    if not is_watched(scene) and any(map(_brings_brushes, objects)):
        watch_of(scene)
    if watches:
        _note([each.session_uid for each in edited if isinstance(each, Object | Collection)], reshaded)


@persistent
def _on_undo(*_: object) -> None:
    for watch in session.by_scene(Watch).values():
        watch.rewound = watch.generated_dirty = True
    _note()


@persistent
def _on_load(*_: object) -> None:
    for scene in filter(has_graph, bpy.data.scenes):
        watch_of(scene)
    _note()


HANDLERS = (
    ("depsgraph_update_post", _on_evaluated),
    ("frame_change_post", _on_evaluated),
    ("undo_post", _on_undo),
    ("redo_post", _on_undo),
    ("load_post", _on_load),
)
