"""What one run of Find Rooms takes in: the selection, and all that went with it when rooms were last found there."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from bpy.types import Context, Object, PropertyGroup

from ...core.arrays.indexing import Array
from ...core.finding import WalledLevel
from ...core.finding.air import moved
from ...core.geometry.tolerances import TOUCH
from ...core.level.brush import Brush
from ...core.problems.errors import HammeriteError
from ..doors.leaves import door_of
from ..kinds import kind_of
from ..storage.generated import generated_objects
from ..sync.identity import objects_with
from ..sync.reader import keys_of, placed_entities, read
from .meshes import in_level, read_meshes


@dataclass(frozen=True)
class Scope:
    level: WalledLevel
    searches: list[PropertyGroup]
    """The earlier searches that this one replaces."""
    meshes: list[Object]
    divided: list[Object]
    doors: list[Object]
    order: int
    """For the new brushes."""
    others: dict[int, Brush]
    """The air brushes that are there already, by key."""
    found: set[int]
    """Those of them that an earlier search made."""
    as_found: dict[int, Object]
    """Those of these that nobody has changed."""


def shape_of(brush: Brush) -> str:
    """Changes when the brush is moved, remodelled or painted."""
    mesh, place = brush.mesh, np.round(brush.matrix * 1000).astype(np.int64)
    arrays = (mesh.vertices, mesh.corners, mesh.face_slots, place)
    return blake2b(b"".join(array.tobytes() for array in arrays), digest_size=8).hexdigest()


def digest_of(level: WalledLevel) -> str:
    """Changes when any of its walls does."""
    digests = np.sort(np.array([brush.digest for brush in (*level.solids, *level.meshes)], np.int64))
    return blake2b(digests.tobytes(), digest_size=8).hexdigest()


def is_found(obj: Object) -> bool:
    return kind_of(obj) == "AIR" and bool(obj.hammerite.found.search)


def scope_of(
    context: Context, objects: Iterable[Object], doors: Sequence[Object] = (), inside: Sequence[Sequence[float]] = ()
) -> Scope:
    scene, reading = context.scene, read(context)
    brushes, owners = reading.brushes, objects_with(reading.keys)
    owner = {key: owners[uid] for uid, keys in reading.keys.items() for key in keys}
    boxes = {key: _box([brush]) for key, brush in brushes.items()}
    set_aside = {each.object for search in scene.hammerite.searches for each in search.divided}
    chosen = [obj for obj in objects if obj not in set_aside]
    keys = [key for obj in chosen for key in keys_of(scene, obj)]
    meshes = read_meshes(context, _ordinary(context, chosen, doors))
    if not (keys or meshes):
        raise HammeriteError("Select the level's walls first: solids, the air brush round them, or any meshes")

    box = _union([*(boxes[key] for key in keys), *map(_box, meshes.values())])
    found: dict[str, list[int]] = {}
    for key, obj in owner.items():
        if is_found(obj):
            found.setdefault(obj.hammerite.found.search, []).append(key)
    earlier = {name: own for name, own in found.items() if _meet(_union([boxes[key] for key in own]), box)}
    searches = [search for search in scene.hammerite.searches if search.name in earlier]
    known = [each.object for search in searches for each in search.meshes if each.object]
    # To select most of the meshes again is to choose afresh. To select a few is to add them.
    if 2 * len(meshes.keys() & known) <= len(known):
        meshes |= read_meshes(context, _ordinary(context, [obj for obj in known if obj not in meshes], doors))

    # With found rooms selected, as after Select All, rooms that were added by hand are left as they are.
    again = any(is_found(owner[key]) for key in keys)
    dividing = [] if again else [key for key in keys if _can_divide(owner[key], brushes[key])]
    aside = [each.object for search in searches for each in search.divided if each.object]
    aside_air = read_meshes(context, _ordinary(context, aside, ()))
    air = [*(brushes[key] for key in dividing), *(part for parts in aside_air.values() for part in parts)]
    divided = [*(owner[key] for key in dividing), *aside_air]

    earlier_keys = [key for own in earlier.values() for key in own]
    box = _union([box, _box(air), *(boxes[key] for key in earlier_keys), *map(_box, meshes.values())])
    if earlier and not air:
        box = _grown_over(box, np.array([*boxes.values()]))
    near = {key: brush for key, brush in brushes.items() if _meet(boxes[key], box)}
    orders = [obj.hammerite.order for obj in divided] or [0, *(each.order for each in near.values() if each.solid)]
    hung = [each.object for each in placed_entities(context) if kind_of(each.object) == "DOOR"]
    leaves = _read_doors(context, list(dict.fromkeys([*doors, *hung])))
    level = WalledLevel(
        solids=_by_place(
            [(boxes[key], each) for key, each in near.items() if each.solid and each.order >= min(orders)]
        ),
        meshes=_by_place([(_box([part]), part) for parts in meshes.values() for part in parts]),
        air=_by_place([(_box([brush]), brush) for brush in air]),
        doors=list(leaves.values()),
        inside=[*map(list, inside)] or [point for search in searches for point in json.loads(search.inside)],
    )
    others = {key: brush for key, brush in near.items() if not brush.solid and key not in dividing}
    as_found = {key: owner[key] for key in earlier_keys if _is_as_found(owner[key], brushes[key])}
    return Scope(level, searches, list(meshes), divided, list(leaves), min(orders), others, set(earlier_keys), as_found)


def _by_place(boxed: list[tuple[Array, Brush]]) -> list[Brush]:
    """The order decides how the air is cut into cells, so it must not come from names or from the file's history."""
    return [brush for _, brush in sorted(boxed, key=lambda each: (each[0].round(4).tolist(), each[1].digest))]


def _can_divide(obj: Object, brush: Brush) -> bool:
    return kind_of(obj) == "AIR" and obj.is_editable and not brush.passage


def _is_as_found(obj: Object, brush: Brush) -> bool:
    return bool(obj.is_editable and not obj.modifiers and obj.hammerite.found.shape == shape_of(brush))


def _box(brushes: Sequence[Brush]) -> Array:
    """Round them all. It is inside out if they have no vertices."""
    with np.errstate(invalid="ignore", over="ignore"):
        points = [moved(brush.mesh.vertices, brush.matrix) for brush in brushes if len(brush.mesh.vertices)]
    return _union([np.concatenate([each.min(axis=0), each.max(axis=0)]) for each in points])


def _union(boxes: list[Array]) -> Array:
    rows = np.reshape(boxes, (-1, 6))
    return np.concatenate([np.fmin.reduce(rows[:, :3], initial=np.inf), np.fmax.reduce(rows[:, 3:], initial=-np.inf)])


def _grown_over(box: Array, boxes: Array) -> Array:
    """To take in what has been built on to a level, however far it leads."""
    while (met := (box[:3] <= boxes[:, 3:] + TOUCH).all(axis=1) & (boxes[:, :3] <= box[3:] + TOUCH).all(axis=1)).any():
        box, boxes = _union([box, *boxes[met]]), boxes[~met]
    return box


def _meet(one: Array, other: Array) -> bool:
    return bool((one[:3] <= other[3:]).all() and (other[:3] <= one[3:]).all())


def _ordinary(context: Context, objects: Iterable[Object], doors: Sequence[Object]) -> list[Object]:
    left_out = {*generated_objects(context.scene), *doors}
    plain = [obj for obj in in_level(context, objects) if kind_of(obj) == "NONE" and obj not in left_out]
    return [obj for obj in plain if door_of(obj) is None]


def _read_doors(context: Context, doors: list[Object]) -> dict[Object, list[Brush]]:
    wanted, leaves = set(doors), dict[Object, list[Brush]]()
    owners = {obj: door_of(obj) or obj for obj in context.view_layer.objects} if doors else {}
    for obj, parts in read_meshes(context, [obj for obj, door in owners.items() if door in wanted]).items():
        leaves.setdefault(owners[obj], []).extend(parts)
    return leaves
