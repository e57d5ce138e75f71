"""What is known about each scene while its file is open, and the handlers that say what has changed.

A scene is watched only once it has a brush, so that the handlers cost other scenes next to nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import bpy
from bpy.app.handlers import persistent
from bpy.types import ID, Collection, Depsgraph, Object, Scene, ViewLayer

from ..kinds import BRUSH_KINDS, kind_of
from ..storage.record import record_of, remove_ownerless_records
from .identity import Keys

if TYPE_CHECKING:
    from ..background import Running
    from ..rebuild import Build
    from .reader import Reading


@dataclass
class Watch:
    keys: Keys
    changed: set[int] = field(default_factory=set)
    """The ``session_uid`` of each object and collection that has changed since the scene was last read."""
    reshaded: set[int] = field(default_factory=set)
    """Those of which at most the materials have. Blender reports every object so when one is added."""
    stirred: bool = True
    """Whether anything at all has happened since then."""
    rewound: bool = True
    """Whether anything may have changed unseen since then, as on undo."""
    undone: bool = False
    """Whether live rebuild has yet to look at the generated collection after an undo."""
    out_of_date: bool = False
    reading: Reading | None = None
    running: Running | None = None
    """The live rebuild's carve, while it takes too long to wait for."""
    builds: dict[str, Build] = field(default_factory=dict)
    """The last few, by the revision in the record, so that undo seldom means a full carve."""
    before_drag: Build | None = None
    """While a drag is being followed. Each step is carved from this, so that what it passes through changes no id."""
    generated: set[int] = field(default_factory=set)
    """The ``session_uid`` of each generated object."""
    meshed: dict[str, str] | None = None
    """The signature of each chunk's generated meshes, or None if they must be looked at."""


listeners: list[Callable[[], None]] = []
"""Called whenever a watched scene may have changed."""
observers: list[Callable[[list[Object]], None]] = []
"""Called with the objects edited in each update of any scene. Blender is slow to list them, so that is done once."""
_watches: dict[int, Watch] = {}
_deafness: list[None] = []


def watch_of(scene: Scene) -> Watch:
    if scene.session_uid not in _watches:
        _watches[scene.session_uid] = Watch(Keys(scene))
    return _watches[scene.session_uid]


def is_watched(scene: Scene) -> bool:
    return scene.session_uid in _watches


def has_graph(scene: Scene) -> bool:
    return record_of(scene) is not None


def looks_out_of_date(scene: Scene) -> bool:
    """What the last look at the scene found. It is safe in draw code, and a moment behind at most."""
    return is_watched(scene) and watch_of(scene).out_of_date


def note_change(block: ID) -> None:
    """For settings, which Blender does not report on an object that it is not evaluating."""
    _note({block.session_uid})


@contextmanager
def ignoring_changes(view_layer: ViewLayer) -> Iterator[None]:
    """Keep our own writes from counting as edits. The user's must have been evaluated already."""
    _deafness.append(None)
    try:
        yield
    finally:
        try:
            view_layer.update()
        finally:
            _deafness.pop()


def _note(uids: Iterable[int] = (), reshaded: Iterable[int] = ()) -> None:
    # An object may be in several scenes.
    for watch in _watches.values():
        watch.changed.update(uids)
        watch.reshaded.update(reshaded)
        watch.stirred = True
    if _watches:
        for listener in listeners:
            listener()


def _brings_brushes(obj: Object) -> bool:
    members = obj.instance_collection.all_objects if obj.instance_collection else ()
    return any(kind_of(each) in BRUSH_KINDS for each in (obj, *members))


@persistent
def _on_evaluated(scene: Scene, depsgraph: Depsgraph) -> None:
    if _deafness or depsgraph.mode != "VIEWPORT":
        return
    edited, reshaded = [], []
    for update in depsgraph.updates:
        if update.is_updated_geometry or update.is_updated_transform or not update.is_updated_shading:
            edited.append(update.id.original)
        elif _watches and isinstance(update.id, Object):
            reshaded.append(update.id.original.session_uid)
    objects = [each for each in edited if isinstance(each, Object)]
    for observer in observers:
        observer(objects)
    if not is_watched(scene) and any(map(_brings_brushes, objects)):
        watch_of(scene)
    if _watches:
        _note([each.session_uid for each in edited if isinstance(each, Object | Collection)], reshaded)


@persistent
def _on_undo(*_: object) -> None:
    for watch in _watches.values():
        watch.rewound, watch.undone, watch.meshed, watch.before_drag = True, True, None, None
    _note()


@persistent
def _on_load(*_: object) -> None:
    _watches.clear()
    for scene in bpy.data.scenes:
        if has_graph(scene):
            watch_of(scene)
    _note()


@persistent
def _on_save(*_: object) -> None:
    remove_ownerless_records()
    for scene in bpy.data.scenes:
        if is_watched(scene):
            watch_of(scene).keys.save(scene)


def register(undo: ExitStack) -> None:
    undo.callback(_watches.clear)


HANDLERS = (
    ("depsgraph_update_post", _on_evaluated),
    ("frame_change_post", _on_evaluated),
    ("undo_post", _on_undo),
    ("redo_post", _on_undo),
    ("load_post", _on_load),
    ("save_pre", _on_save),
)
