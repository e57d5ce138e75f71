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
from ..units import metres_per_unit
from .as_found import as_found, is_found
from .meshes import in_level, meant_as_walls, read_doors, read_meshes

_KNEE = 0.5


@dataclass(frozen=True)
class Scope:
    level: WalledLevel
    searches: list[PropertyGroup]
    """The earlier searches that this one replaces."""
    meshes: list[Object]
    divided: list[Object]
    doors: list[Object]
    markers: list[Object]
    order: int
    """For the new brushes."""
    others: dict[int, Brush]
    """The air brushes that are there already, by key."""
    found: set[int]
    """Those of them that an earlier search made."""
    as_found: dict[int, Object]
    """Those of these that nobody has changed."""


def digest_of(level: WalledLevel) -> str:
    """Changes when any of its walls does, or where play goes on."""
    digests = np.sort(np.array([brush.digest for brush in (*level.solids, *level.meshes)], np.int64))
    return blake2b(digests.tobytes() + np.array(level.inside, float).tobytes(), digest_size=8).hexdigest()


def scope_of(
    context: Context, objects: Iterable[Object], doors: Sequence[Object] = (), markers: Sequence[Object] = ()
) -> Scope:
    scene, reading, scale = context.scene, read(context), metres_per_unit(context.scene)
    brushes, owners = reading.brushes, objects_with(reading.keys)
    owner = {key: owners[uid] for uid, keys in reading.keys.items() for key in keys}
    boxes = {key: _box([brush]) for key, brush in brushes.items()}
    set_aside = {each.object for search in scene.hammerite.searches for each in search.divided}
    chosen = [obj for obj in objects if obj not in set_aside]
    keys = [key for obj in chosen for key in keys_of(scene, obj)]
    meshes = read_meshes(context, meant_as_walls(_ordinary(context, chosen, doors), alone=not keys))
    if not (keys or meshes):
        raise HammeriteError("Select the level's walls first: solids, the air brush round them, or any meshes")

    box = _union([*(boxes[key] for key in keys), *map(_box, meshes.values())])
    found: dict[str, list[int]] = {}
    for key, obj in owner.items():
        if is_found(obj):
            found.setdefault(obj.hammerite.found.search, []).append(key)
    earlier = {name: own for name, own in found.items() if _meet(_union([boxes[key] for key in own]), box)}
    searches = [
        search
        for search in scene.hammerite.searches
        if search.name in earlier or (search.name not in found and _stands_in(search, box, scale))
    ]
    known = _objects(each for search in searches for each in search.meshes)
    # To select most of the meshes again is to choose afresh. To select a few is to add them.
    if 2 * len(meshes.keys() & known) <= len(known):
        meshes |= read_meshes(context, _ordinary(context, [obj for obj in known if obj not in meshes], doors))

    # With found rooms selected, as after Select All, rooms that were added by hand are left as they are.
    again = any(is_found(owner[key]) for key in keys)
    dividing = [] if again else [key for key in keys if _can_divide(owner[key], brushes[key])]
    aside = _objects(each for search in searches for each in search.divided)
    aside_air = read_meshes(context, _ordinary(context, aside, ()))
    air = [*(brushes[key] for key in dividing), *(part for parts in aside_air.values() for part in parts)]
    divided = [*(owner[key] for key in dividing), *aside_air]

    earlier_keys = [key for own in earlier.values() for key in own]
    box = _union([box, _box(air), *(boxes[key] for key in earlier_keys), *map(_box, meshes.values())])
    if earlier and not air:
        box = _grown_over(box, np.array([*boxes.values()]))
    near = {key: brush for key, brush in brushes.items() if _meet(boxes[key], box)}
    order = min([obj.hammerite.order for obj in divided] or [0, *(each.order for each in near.values() if each.solid)])
    hung = [each.object for each in placed_entities(context) if kind_of(each.object) == "DOOR"]
    markers = in_level(context, markers or _objects(each for search in searches for each in search.markers))
    leaves = read_doors(context, list(dict.fromkeys([*doors, *hung])))
    level = WalledLevel(
        solids=_by_place([(boxes[key], each) for key, each in near.items() if each.solid and each.order >= order]),
        meshes=_by_place([(_box([part]), part) for parts in meshes.values() for part in parts]),
        air=_by_place([(_box([brush]), brush) for brush in air]),
        doors=list(leaves.values()),
        inside=[_place_of(obj, scale) for obj in markers]
        or [at for each in searches for at in json.loads(each.inside)],
    )
    others = {key: brush for key, brush in near.items() if not brush.solid and key not in dividing}
    # A brush that was set aside is hidden, so it stays behind when its level is moved.
    unchanged = as_found({key: (owner[key], brushes[key]) for key in earlier_keys}, may_move=not air)
    return Scope(level, searches, [*meshes], divided, [*leaves], markers, order, others, set(earlier_keys), unchanged)


def _by_place(boxed: list[tuple[Array, Brush]]) -> list[Brush]:
    """The order decides how the air is cut into cells, so it must not come from names or from the file's history."""
    return [brush for _, brush in sorted(boxed, key=lambda each: (each[0].round(4).tolist(), each[1].digest))]


def _can_divide(obj: Object, brush: Brush) -> bool:
    return kind_of(obj) == "AIR" and obj.is_editable and not brush.passage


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


def _objects(listed: Iterable[PropertyGroup]) -> list[Object]:
    return [each.object for each in listed if each.object]


def _stands_in(search: PropertyGroup, box: Array, scale: float) -> bool:
    """For a search whose rooms have all been deleted."""
    objects = _objects([*search.meshes, *search.divided, *search.markers])
    corners = [moved(np.array(obj.bound_box), np.array(obj.matrix_world)) * scale for obj in objects]
    corners += [np.array([point]) for point in json.loads(search.inside)]
    return not corners or _meet(_union([np.append(each.min(axis=0), each.max(axis=0)) for each in corners]), box)


def _place_of(marker: Object, scale: float) -> list[float]:
    """A Player Start stands at the feet, which are on the floor or just in it."""
    x, y, z = marker.matrix_world.translation * scale
    return [x, y, z + _KNEE * (kind_of(marker) == "PLAYER_START")]
