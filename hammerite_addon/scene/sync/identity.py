"""The keys by which brushes are known from one carve to the next.

No key is written on users' objects, where every copy would inherit it. While a file is open an object is known by its
``session_uid``, which outlasts renaming and undo and which no copy shares. In the saved file it is known by its name.
So is a linked object, which is a new one each time that its library is reloaded.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import bpy
from bpy.app.handlers import persistent
from bpy.types import Object, Scene

from ..record.entries import has_graph, is_readable, read_entry, record_of, remove_ownerless_records, write_entry
from ..session import session

_Row = list[Any]
"""A key and its identity as stored, with names for the objects: key, owner, source, generation, place, *via."""
_LOOKUPS_WORTH_A_PASS = 40


class _LastNames(dict[int, tuple[str, str | None]]):
    """The name and library that each ``session_uid`` last had. Blender finds objects only by those."""


class Identity(NamedTuple):
    owner: int
    """The object in the view layer: the brush, or its instancer."""
    source: int
    """The object with the mesh and the settings."""
    generation: int
    place: tuple[int, ...] = ()
    """Which of the owner's instances it is."""
    via: tuple[int, ...] = ()
    """The instancers between the owner and the source."""

    @property
    def objects(self) -> tuple[int, ...]:
        return self.owner, self.source, *self.via

    def with_objects(self, owner: int, source: int, *via: int) -> "Identity":
        return self._replace(owner=owner, source=source, via=via)


def objects_with(uids: Collection[int]) -> dict[int, Object]:
    """The objects with these ``session_uid``s that still exist. References to them must not be kept."""
    last_names = session.of_file(_LastNames)
    if len(uids) < _LOOKUPS_WORTH_A_PASS and all(uid in last_names for uid in uids):
        found = {uid: bpy.data.objects.get(last_names[uid]) for uid in uids}
        if all(obj is not None and obj.session_uid == uid for uid, obj in found.items()):
            return found
    everything = {obj.session_uid: obj for obj in bpy.data.objects}
    found = {uid: everything[uid] for uid in uids if uid in everything}
    last_names.update({uid: (obj.name, obj.library and obj.library.filepath) for uid, obj in found.items()})
    return found


class Keys:
    """One scene's keys. They are only ever added to, so they hold across undo."""

    def __init__(self, scene: Scene) -> None:
        stored = read_entry(scene, "keys", {"next": 1, "brushes": []})
        self.identities: dict[int, Identity] = {}
        self.of_owner: dict[int, list[int]] = defaultdict(list)
        self.unclaimed: dict[int, _Row] = {row[0]: row for row in stored["brushes"]}
        """Stored keys whose objects are in a missing library, or were renamed or deleted with the extension off."""
        self.unsaved = False
        self._keys: dict[Identity, int] = {}
        self._next: int = stored["next"]
        self._linked: dict[tuple[str, int | None], int] = {}
        """The ``session_uid`` that each linked object or override last had, by its name and library."""
        self._linked_uids: set[int] = set()
        self._claim_by_name()
        self.follow_libraries()

    def get(self, identity: Identity) -> int | None:
        return self._keys.get(identity)

    def known(self) -> list[int]:
        """Those of all brushes but the ones that were deleted before the file was opened."""
        return [*self.identities, *self.unclaimed]

    def assign(self, identity: Identity, key: int | None = None) -> int:
        """Bind the identity to a key that another had, or to one never used."""
        if key is None:
            key, self._next = self._next, self._next + 1
        elif former := self.identities.get(key):
            self.of_owner[former.owner].remove(key)
            del self._keys[former]
        self._keys[identity], self.identities[key], self.unsaved = key, identity, True
        self.of_owner[identity.owner].append(key)
        self.unclaimed.pop(key, None)
        return key

    def follow_libraries(self) -> bool:
        """Pass keys on to the objects that reloading a library has made. Return whether there are any libraries."""
        if not bpy.data.libraries:
            return False
        linked = (obj for obj in bpy.data.objects if obj.library or obj.override_library)
        now = {(obj.name, obj.library and obj.library.session_uid): obj.session_uid for obj in linked}
        living = {obj.session_uid for obj in bpy.data.objects}
        heirs = {uid: now[name] for name, uid in self._linked.items() if name in now and uid not in living}
        self._linked |= now
        self._linked_uids.update(now.values())
        for key, identity in list(self.identities.items()) if heirs else ():
            if not heirs.keys().isdisjoint(identity.objects):
                self.assign(identity.with_objects(*[heirs.get(uid, uid) for uid in identity.objects]), key)
        self._claim_by_name()
        return True

    def is_linked(self, identity: Identity) -> bool:
        return identity.source in self._linked_uids

    def save_changes(self, scene: Scene) -> None:
        """An autosave calls no handler, so the record must not wait for one."""
        if self.unsaved:
            self.save(scene)

    def save(self, scene: Scene) -> None:
        record = record_of(scene)
        if record is None or not is_readable(record):
            return
        self.follow_libraries()
        write_entry(record, "keys", {"next": self._next, "brushes": [*self._rows(), *self.unclaimed.values()]})
        self.unsaved = False

    def _claim_by_name(self) -> None:
        objects = bpy.data.objects if self.unclaimed else ()
        uids = {obj.name_full: obj.session_uid for obj in objects if not obj.is_missing}
        for key, owner, source, generation, place, *via in list(self.unclaimed.values()):
            with suppress(KeyError):
                between = tuple(map(uids.__getitem__, via))
                identity = Identity(uids[owner], uids[source], generation, tuple(place), between)
                if identity not in self._keys:
                    self.assign(identity, key)

    def _rows(self) -> Iterable[_Row]:
        names = {obj.session_uid: obj.name_full for obj in bpy.data.objects}
        for key, (owner, source, generation, place, via) in self.identities.items():
            if owner in names and source in names and all(map(names.__contains__, via)):
                yield [key, names[owner], names[source], generation, place, *map(names.get, via)]


def keys_in(scene: Scene) -> Keys:
    return session.of_scene(scene, Keys, scene)


@persistent
def _on_load(*_: object) -> None:
    """Stored keys go by name, so they must be claimed before anything can be renamed."""
    for scene in filter(has_graph, bpy.data.scenes):
        keys_in(scene)


@persistent
def _on_save(*_: object) -> None:
    remove_ownerless_records()
    for scene in bpy.data.scenes:
        if keys := session.by_scene(Keys).get(scene.session_uid):
            keys.save(scene)


HANDLERS = (("load_post", _on_load), ("save_pre", _on_save))
