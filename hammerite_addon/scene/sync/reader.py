"""A scene's brushes and entities as plain data, reading again only what has changed."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np
from bpy.types import Collection, Context, Object, Scene

from ...core.arrays.indexing import Array
from ...core.level.brush import Brush
from ...core.level.names import Bearer
from ...core.problems.diagnostics import Diagnostic
from ..kinds import is_marked, kind_of, may_instance
from ..session import session
from ..textures import materials_of
from .census import Census
from .evaluated import Harvest
from .format_1_names import labels_of
from .hidden import disabled_objects, fingerprint, revealed
from .identity import Identity, Keys, keys_in, objects_with
from .labels import is_writable, space_of, was_appended
from .libraries import missing_data
from .modes import stand_ins
from .newcomers import give_keys
from .watch import watch_of


@dataclass(frozen=True)
class Placed:
    """A door, weather or sound in the level."""

    name: str
    object: Object
    matrix: Array
    """To the world's metres."""


@dataclass
class Reading:
    """Objects are known here by their ``session_uid``. An owner is an object in the view layer."""

    brushes: dict[int, Brush] = field(default_factory=dict)
    stamp: int = 0
    """Stands for all the brushes and their keys."""
    stamp_at_undo: int | None = None
    """What it was when first read after the latest undo or redo."""
    keys: dict[int, list[int]] = field(default_factory=dict)
    """By owner."""
    entities: dict[int, list[tuple[int, Array]]] = field(default_factory=dict)
    """By owner: the source and the matrix of each."""
    bearers: dict[int, list[Bearer]] = field(default_factory=dict)
    """By owner: itself and the brushes that it instances, if they have labels."""
    instancers: set[int] = field(default_factory=set)
    animated: set[int] = field(default_factory=set)
    missing: tuple[Diagnostic, ...] = ()
    fingerprints: dict[int, object] = field(default_factory=dict)
    census: Census | None = None


def read(context: Context, thorough: bool = True) -> Reading:
    """Bring the scene's reading up to date. Unless thorough, it trusts that disabled meshes were not edited."""
    watch, keys = watch_of(context.scene), keys_in(context.scene)
    context.evaluated_depsgraph_get()
    reading = session.of_scene(context.scene, Reading)
    if not (thorough or watch.dirty):
        return reading
    census = Census.of(context)
    found = None if watch.rewound or reading.census is None else census.changes_since(reading.census)
    if found is None:
        found = {*census.members.tolist(), *reading.keys, *reading.entities, *reading.instancers}
    changed = found | watch.changed | reading.animated | _repainted(reading, watch.reshaded - found)
    keys.unsaved |= bool(found - watch.generated)
    moved = list(found & watch.generated)
    if not watch.changed.isdisjoint(watch.generated) or not np.isin(moved, census.members).all():
        watch.generated_dirty = True

    reading.missing = missing_data()
    disabled = disabled_objects(census, watch.generated)
    fingerprints = {uid: fingerprint(obj) for uid, obj in disabled.items()}
    changed |= {uid for uid, now in fingerprints.items() if thorough or reading.fingerprints.get(uid) != now}
    changed |= reading.fingerprints.keys() - fingerprints.keys()
    _read_changed(context, reading, census, changed - watch.generated, disabled)
    reading.census, reading.fingerprints = census, fingerprints
    if watch.rewound:
        reading.stamp_at_undo = reading.stamp
    watch.changed, watch.reshaded, watch.dirty, watch.rewound = set(), set(), False, False
    return reading


def _repainted(reading: Reading, uids: set[int]) -> set[int]:
    """Leave out the plain brushes whose materials are as they were read."""
    plain = objects_with((reading.keys.keys() & uids) - reading.instancers)
    same = {uid for uid, obj in plain.items() if materials_of(obj) == reading.brushes[reading.keys[uid][0]].materials}
    return uids - same


def _read_changed(
    context: Context, reading: Reading, census: Census, changed: set[int], disabled: dict[int, Object]
) -> None:
    uids = np.array(list(changed), np.int64)
    objects = objects_with(uids[np.isin(uids, census.uids)].tolist())
    owners = {uid: objects[uid] for uid in uids[np.isin(uids, census.members)].tolist()}
    reading.instancers = (reading.instancers - changed) | {uid for uid, obj in owners.items() if may_instance(obj)}
    instancers = _instancers_to_read(reading, changed, objects)
    owners |= instancers
    hidden = list(disabled.values()) if instancers else [obj for uid, obj in disabled.items() if uid in owners]
    sources = context.view_layer.objects if instancers else owners.values()

    with revealed(context.view_layer, hidden, instancers.values()), stand_ins(context, sources) as copies:
        harvest = Harvest(context.evaluated_depsgraph_get(), census.scale, copies)
        for obj in owners.values():
            if (kind := kind_of(obj)) != "NONE":
                harvest.add_object(obj, kind)
        if instancers:
            harvest.add_instances(instancers)

    redone, reading.animated = changed | owners.keys(), harvest.animated
    _replace_brushes(context.scene, keys_in(context.scene), reading, redone, harvest.brushes(), owners)
    for uid in redone:
        reading.entities.pop(uid, None)
        reading.bearers.pop(uid, None)
    _read_bearers(context.scene, reading, {uid: obj for uid, obj in owners.items() if uid in reading.keys})
    for identity, matrix in harvest.entities:
        reading.entities.setdefault(identity.owner, []).append((identity.source, matrix))


def _instancers_to_read(reading: Reading, changed: set[int], objects: dict[int, Object]) -> dict[int, Object]:
    """Those that changed or whose collections did. Blender itself reports any others that a change reaches."""
    if not reading.instancers or not changed:
        return {}

    @cache
    def contents(collection: Collection) -> tuple[bool, bool]:
        """Whether anything in it has changed, and whether it may hold anything of ours."""
        members = list(collection.all_objects)
        nested = [contents(obj.instance_collection) for obj in members if obj.instance_collection]
        touched = not changed.isdisjoint(
            each.session_uid for each in (collection, *collection.children_recursive, *members)
        )
        ours = any(is_marked(obj) or may_instance(obj) for obj in members)
        return touched or any(inner for inner, _ in nested), ours

    # Marking an object, or editing a disabled one, does not make Geometry Nodes that instance it run again.
    sources_changed = any(obj.is_property_set("hammerite") for obj in objects.values())
    chosen = {}
    for uid, obj in objects_with(reading.instancers).items():
        had_output = uid in reading.keys or uid in reading.entities
        if obj.instance_type == "COLLECTION" and obj.instance_collection and not is_marked(obj):
            touched, ours = contents(obj.instance_collection)
            wanted = (touched or uid in changed) and (ours or had_output)
        else:
            wanted = uid in changed or sources_changed
        if wanted:
            chosen[uid] = obj
    return chosen


def _replace_brushes(
    scene: Scene,
    keys: Keys,
    reading: Reading,
    redone: set[int],
    found: list[tuple[Identity, Brush]],
    owners: dict[int, Object],
) -> None:
    before = {key: reading.brushes.pop(key) for uid in redone for key in reading.keys.pop(uid, ())}
    give_keys(scene, keys, found, before, owners)
    if not reading.missing:
        keys.unclaimed.clear()

    for key, brush in before.items():
        reading.stamp ^= _term(key, brush)
    for identity, brush in found:
        key = keys.get(identity) or 0
        # The carve knows an unchanged brush by its being the same object.
        reading.brushes[key] = before[key] if key in before and before[key].stamp == brush.stamp else brush
        reading.keys.setdefault(identity.owner, []).append(key)
        reading.stamp ^= _term(key, brush)


def _read_bearers(scene: Scene, reading: Reading, owners: dict[int, Object]) -> None:
    identities = keys_in(scene).identities
    instanced = {identities[key].source for uid in owners for key in reading.keys[uid]} - owners.keys()
    labels = {uid: labels_of(obj) for uid, obj in (owners | (objects_with(instanced) if instanced else {})).items()}
    for uid, obj in owners.items():
        keys, found = reading.keys[uid], []
        if labels[uid]:
            own = [reading.brushes[key].matrix for key in keys if identities[key].source == uid]
            matrix = own[0] if own else space_of(scene, obj)
            found.append(Bearer(uid, frozenset(keys), matrix, labels[uid], is_writable(obj), was_appended(obj)))
        for key in keys:
            if (source := identities[key].source) != uid and labels[source]:
                found.append(Bearer(uid, frozenset([key]), reading.brushes[key].matrix, labels[source], writable=False))
        if found:
            reading.bearers[uid] = found


def _term(key: int, brush: Brush) -> int:
    return brush.stamp * (2 * key + 1) % 2**64


def placed_entities(context: Context) -> list[Placed]:
    """The level's doors, weather and sounds, hidden and instanced ones too, in order of name."""
    entities = [entity for own in read(context, thorough=False).entities.values() for entity in own]
    objects = objects_with({source for source, _ in entities})
    placed = [Placed(objects[source].name, objects[source], matrix) for source, matrix in entities]
    return sorted(placed, key=lambda each: (each.name, each.matrix[:3, 3].tolist()))


def keys_of(scene: Scene, obj: Object) -> list[int]:
    """The keys of the brush that this object is, or of those that it instances."""
    reading = session.of_scene(scene, Reading)
    return list((reading.keys if reading.census else keys_in(scene).of_owner).get(obj.session_uid, ()))


def object_of(scene: Scene, key: int) -> Object | None:
    """What a user would select for this brush: itself, or its instancer."""
    identity = keys_in(scene).identities.get(key)
    return objects_with([identity.owner]).get(identity.owner) if identity else None


def source_of(scene: Scene, key: int) -> Object | None:
    """The object that holds this brush's mesh and settings."""
    identity = keys_in(scene).identities.get(key)
    return objects_with([identity.source]).get(identity.source) if identity else None
