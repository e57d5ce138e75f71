"""The keys by which brushes are known from one carve to the next.

Nothing is written on users' objects, where every copy would inherit it. While a file is open an object is known by its
``session_uid``, which outlasts renaming and undo and which no copy shares. In the saved file it is known by its name.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

import bpy
from bpy.types import Object, Scene, Text

from .record import read_entry, write_entry

_Row = tuple[int, str, str, int, tuple[int, ...]]
"""A key and its identity as they are stored, with names for the two objects."""
_LOOKUPS_WORTH_A_PASS = 40
_last_names: dict[int, tuple[str, str | None]] = {}


class Identity(NamedTuple):
    owner: int
    """The object in the view layer: the brush, or its instancer."""
    source: int
    """The object with the mesh and the settings."""
    generation: int
    place: tuple[int, ...] = ()
    """Which of the owner's instances it is."""


def objects_with(uids: Collection[int]) -> dict[int, Object]:
    """The objects with these ``session_uid``s that still exist. References to them must not be kept."""
    if len(uids) < _LOOKUPS_WORTH_A_PASS and all(uid in _last_names for uid in uids):
        found = {uid: bpy.data.objects.get(_last_names[uid]) for uid in uids}
        if all(obj is not None and obj.session_uid == uid for uid, obj in found.items()):
            return found
    everything = {obj.session_uid: obj for obj in bpy.data.objects}
    found = {uid: everything[uid] for uid in uids if uid in everything}
    _last_names.update({uid: (obj.name, obj.library and obj.library.filepath) for uid, obj in found.items()})
    return found


class Keys:
    """One scene's keys. They are only ever added to, so they hold across undo."""

    def __init__(self, scene: Scene) -> None:
        stored = read_entry(scene, "keys", {"next": 1, "brushes": []})
        self.identities: dict[int, Identity] = {}
        self.of_owner: dict[int, list[int]] = defaultdict(list)
        self.unclaimed: dict[int, _Row] = {}
        """Stored keys whose objects are in a missing library, or were renamed or deleted with the extension off."""
        self.unsaved = False
        self._keys: dict[Identity, int] = {}
        self._next: int = stored["next"]
        objects = bpy.data.objects if stored["brushes"] else ()
        uids = {obj.name_full: obj.session_uid for obj in objects if not obj.is_missing}
        for key, owner, source, generation, place in stored["brushes"]:
            if owner in uids and source in uids:
                self.assign(Identity(uids[owner], uids[source], generation, tuple(place)), key)
            else:
                self.unclaimed[key] = key, owner, source, generation, place

    def get(self, identity: Identity) -> int | None:
        return self._keys.get(identity)

    def assign(self, identity: Identity, key: int | None = None) -> int:
        """Bind the identity to a stored key, or to one never used."""
        if key is None:
            key, self._next = self._next, self._next + 1
        self._keys[identity], self.identities[key], self.unsaved = key, identity, True
        self.of_owner[identity.owner].append(key)
        self.unclaimed.pop(key, None)
        return key

    def save(self, record: Text) -> None:
        names = {obj.session_uid: obj.name_full for obj in bpy.data.objects}
        write_entry(record, "keys", {"next": self._next, "brushes": [*self._rows(names), *self.unclaimed.values()]})
        self.unsaved = False

    def _rows(self, names: dict[int, str]) -> Iterable[_Row]:
        for key, (owner, source, generation, place) in self.identities.items():
            if owner in names and source in names:
                yield key, names[owner], names[source], generation, place
