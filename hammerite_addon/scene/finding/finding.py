"""Finding rooms, and bringing the scene's air brushes into line with them."""

import json
import secrets
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import bpy
import numpy as np
from bpy.types import Context, Object

from ...core import finding as core
from ...core.finding import SMALLEST_ROOM, WIDEST_OPENING, Finding, WalledLevel
from ...core.finding.matching import match_rooms
from ...core.level.doors import portals_at
from ...core.level.graph import Graph, is_sky
from ...core.problems.errors import HammeriteError
from ...core.steps import Steps, between
from ..names import all_names, name_portals
from ..rebuild import rebuild
from ..record.entries import check_version
from ..sync.reader import keys_of, read
from .as_found import mark_as_found
from .brushes import materials_of_finding, new_brush, rooms_collection, set_aside, shape_brush
from .scope import Scope, digest_of, scope_of


def find_rooms(
    context: Context,
    objects: Iterable[Object],
    widest_opening: float | None = None,
    smallest_room: float | None = None,
    doors: Sequence[Object] = (),
    markers: Sequence[Object] = (),
) -> Steps[list[Object]]:
    """Make air brushes for solids and ordinary meshes, divide the air brushes among the objects, and rebuild.

    Each of the ``doors`` that fills a hole parts two rooms, and becomes their door. If ``markers`` stand where play
    goes on, air that is connected to none of them is no room. Lengths are in metres, and those left out are as when
    rooms were last found here. Return the brushes that were made or brought up to date. Only the last step changes the
    file.
    """
    if context.mode != "OBJECT":
        raise HammeriteError("Find Rooms works in Object Mode")
    check_version(context.scene)
    scope = scope_of(context, objects, doors, markers)
    if widest_opening is None:
        widest_opening = scope.searches[0].widest_opening if scope.searches else WIDEST_OPENING
    if smallest_room is None:
        smallest_room = scope.searches[0].smallest_room if scope.searches else SMALLEST_ROOM
    if not (widest_opening > 0 and smallest_room >= 0):
        raise HammeriteError("The widest opening must be above zero, and the smallest room no less than zero")
    yield 0.0
    finding = yield from between(0.02, 0.9, core.find_rooms(scope.level, widest_opening, smallest_room))
    if not finding.rooms:
        raise HammeriteError("These walls enclose no air that could be a room")
    matches = match_rooms(finding.rooms, scope.others, scope.as_found.keys())
    if not matches and not scope.searches:
        around = max(scope.others.values(), key=lambda brush: np.ptp(brush.mesh.vertices @ brush.matrix[:3, :3].T))
        raise HammeriteError(f'These walls stand in "{around.name}" already. Select it too, and it will be divided')
    yield 0.9

    search = _remember(context, scope, finding, widest_opening, smallest_room)
    brushes = _write_brushes(context, scope, finding, matches)
    read_brushes = read(context).brushes
    for obj in brushes:
        mark_as_found(obj, read_brushes[keys_of(context.scene, obj)[0]], search)
    graph = rebuild(context)
    _hang_doors(
        context, graph, [(obj, at) for obj, at in zip(scope.doors, finding.doorways, strict=True) if obj in doors]
    )
    return brushes


def _remember(context: Context, scope: Scope, finding: Finding, widest_opening: float, smallest_room: float) -> str:
    """Replace the earlier searches by this one, and return its name."""
    searches, names = context.scene.hammerite.searches, [search.name for search in scope.searches]
    for name in names:
        searches.remove(searches.find(name))
    search = searches.add()
    search.name = names[0] if names else secrets.token_hex(8)
    search.widest_opening, search.smallest_room = widest_opening, smallest_room
    search.may_leak, search.walls = _may_leak(scope.level, finding), digest_of(scope.level)
    search.inside = json.dumps([] if scope.markers else scope.level.inside)
    search.leak, search.leak_at = json.dumps(finding.leak.round(3).tolist()), finding.leak_at
    for listed, objects in (
        (search.meshes, scope.meshes),
        (search.divided, scope.divided),
        (search.markers, scope.markers),
    ):
        for obj in objects:
            listed.add().object = obj
    return str(search.name)


def _may_leak(level: WalledLevel, finding: Finding) -> bool:
    """Not if an air brush ends its world, nor if it has no sky of its own and any opening leads outdoors."""
    has_sky = any(is_sky(name) for brush in (*level.solids, *level.meshes) for name in brush.materials)
    has_outdoors = len(level.meshes) > 0 or any(room.outdoors for room in finding.rooms)
    return not level.air and (has_sky or len(level.inside) > 0 or len(finding.leak) > 0 or not has_outdoors)


def _write_brushes(context: Context, scope: Scope, finding: Finding, matches: dict[int, int | None]) -> list[Object]:
    materials, brushes = materials_of_finding(finding), []
    collection = rooms_collection(context, list(scope.as_found.values())) if None in matches.values() else None
    names = {noun: _free_names(noun) for noun in ("Room", "Shelter", "Outdoors")}
    for row, key in matches.items():
        room = finding.rooms[row]
        if key is None:
            noun = "Outdoors" if room.outdoors else "Shelter" if room.exposure else "Room"
            obj = new_brush(context, next(names[noun]), room, finding.matrix, collection)
            obj.hammerite.order = scope.order
        else:
            obj = scope.as_found[key]
        shape_brush(context, obj, room, finding.matrix, materials)
        brushes.append(obj)
    gone = [scope.as_found[key] for key in scope.as_found.keys() - matches.values()]
    # What hangs from a brush that goes is the user's, and stays where it is.
    for child in [child for obj in gone for child in obj.children]:
        place, child.parent = child.matrix_world.copy(), None
        child.matrix_world = place
    bpy.data.batch_remove([*gone, *(obj.data for obj in gone if obj.data.users == 1)])
    for obj in scope.divided:
        set_aside(obj)
    return brushes


def _free_names(noun: str) -> Iterator[str]:
    return (name for number in count(1) if (name := f"{noun} {number}") not in bpy.data.objects)


def _hang_doors(context: Context, graph: Graph, doorways: list[tuple[Object, np.ndarray]]) -> None:
    """Name each opening after the first of its doors."""
    doorways = [(obj, at) for obj, at in doorways if np.isfinite(at).all()]
    if not doorways:
        return
    names, taken = {}, set(all_names(context.scene))
    for (obj, _), row in zip(doorways, portals_at(graph, np.array([at for _, at in doorways])), strict=True):
        if row >= 0 and graph.portals.aperture[row]:
            portal = int(graph.portals.id[row])
            if not graph.portals.name[row] and portal not in names:
                candidates = (f"{obj.name} {number}" if number > 1 else obj.name for number in count(1))
                names[portal] = next(name for name in candidates if name not in taken)
                taken.add(names[portal])
            obj.hammerite.kind, obj.hammerite.door.portal = "DOOR", graph.portals.name[row] or names[portal]
    name_portals(context, names)
