"""The doors of raised doorways: their leaves, and the names of their openings."""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix

from ...core.level.graph import Graph
from ..doors.adding import furnish, style_for
from ..doors.fitting import fit_door, hole_of, is_as_made
from ..doors.leaves import leaves_by_door
from ..names import all_names, forget_names, name_portals
from ..rebuild import rebuild
from ..sync.reader import keys_of


class RaisedDoor(NamedTuple):
    object: Object
    doorway: Object
    middle: tuple[float, ...]
    """Of the doorway, in the tilemap's space."""
    is_new: bool


def hang_doors(context: Context, doors: list[RaisedDoor], removed_names: set[str]) -> None:
    """See that each doorway has a named opening, which its door fills. Names that are there already stay.

    ``removed_names`` are those of doors that went with their doorways.
    """
    graph = rebuild(context)
    apertures = _apertures_by_brush(graph)
    rows = [[row for key in keys_of(context.scene, door.doorway)[:1] for row in apertures[key]] for door in doors]
    leaves = leaves_by_door(context.scene.objects)
    for door, own in zip(doors, rows, strict=True):
        _fit(context, graph, door, int(graph.portal_openings[own[0]]) if own else -1, leaves.get(door.object, []))
    _name_openings(context, graph, doors, rows, removed_names)


def _apertures_by_brush(graph: Graph) -> dict[int, list[int]]:
    """Their rows, the largest first."""
    portals, found = graph.portals, defaultdict(list)
    rows = np.flatnonzero(portals.aperture)
    rows = rows[np.lexsort((portals.id[rows], -portals.area[rows].round(4)))]
    for row, keys in zip(rows.tolist(), graph.rooms.brush[graph.portal_rooms[rows]].tolist(), strict=True):
        for key in keys:
            found[key].append(row)
    return found


def _fit(context: Context, graph: Graph, door: RaisedDoor, opening: int, leaves: list[Object]) -> None:
    """A door that the user has remodelled stays as it is, and one whose leaves were deleted gets no new ones."""
    obj = door.object
    if leaves and opening >= 0:
        hole = hole_of(graph, opening, way=np.array(obj.matrix_world.col[1].xyz))
        if hole.takes_a_leaf and all(map(is_as_made, leaves)):
            fit_door(context.scene, obj, leaves, hole)
    elif door.is_new and opening >= 0 and (hole := hole_of(graph, opening)).takes_a_leaf:
        furnish(context, obj, hole, style_for(hole.measures[0]))
    elif not leaves:
        obj.matrix_parent_inverse, obj.location = Matrix(), door.middle


def _name_openings(
    context: Context, graph: Graph, doors: list[RaisedDoor], apertures: list[list[int]], removed_names: set[str]
) -> None:
    portals, taken = graph.portals, set(all_names(context.scene))
    waiting = taken - set(portals.name)
    unused = (name for number in count(1) if (name := f"door_{number}") not in taken)
    naming, stale = {}, removed_names & waiting
    for door, rows in zip(doors, apertures, strict=True):
        settings = door.object.hammerite.door
        if named := [portals.name[row] for row in rows if portals.name[row]]:
            settings.portal = settings.portal or named[0]
        elif rows:
            # The room that the name was on may be gone, while the doorway and its door remain.
            if settings.portal in waiting:
                waiting.remove(settings.portal)
                stale.add(settings.portal)
            else:
                settings.portal = next(unused)
            naming[int(portals.id[rows[0]])] = settings.portal
    forget_names(context, stale)
    name_portals(context, naming)
