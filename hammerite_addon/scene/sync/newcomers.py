"""Telling a new brush from a known one that has become another object."""

from collections import defaultdict

from bpy.types import Object, Scene

from ...core.level.brush import Brush
from ..record.carving import stored_digests
from .identity import Identity, Keys


def give_keys(
    scene: Scene, keys: Keys, found: list[tuple[Identity, Brush]], before: dict[int, Brush], owners: dict[int, Object]
) -> None:
    """See that every brush that was found has a key. ``before`` holds those that the same owners had."""
    strangers = [each for each in found if keys.get(each[0]) is None]
    if not strangers:
        return
    replaced = {}
    if keys.follow_libraries():
        strangers = [each for each in strangers if keys.get(each[0]) is None]
        # Making a linked brush local, or overriding it, puts another object of the same name in its place.
        left = before.keys() - {keys.get(identity) for identity, _ in found}
        replaced = {(before[key].name, before[key].matrix.round(4).tobytes()): key for key in sorted(left)}
    # A brush that was renamed with the extension off is known by its shape.
    orphans = defaultdict(list)
    for key, digest in stored_digests(scene, keys.unclaimed) if keys.unclaimed else ():
        orphans[digest].append(key)
    # In order of name, so that one saved file always gives the same ids.
    for identity, brush in sorted(strangers, key=lambda each: (owners[each[0].owner].name_full, each[1].name)):
        former = replaced.pop((brush.name, brush.matrix.round(4).tobytes()), None) if replaced else None
        if former and (keys.is_linked(identity) or keys.is_linked(keys.identities[former])):
            keys.assign(identity, former)
        else:
            keys.assign(identity, same_shape.pop(0) if (same_shape := orphans.get(brush.digest)) else None)
