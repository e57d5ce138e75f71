"""Naming the openings of raised doorways, and pointing their doors at them."""

from collections import defaultdict
from itertools import count

import numpy as np
from bpy.types import Context, Object

from ..names import all_names, forget_names, name_portals
from ..rebuild import rebuild
from ..sync.reader import keys_of


def hang_doors(context: Context, doorways: list[tuple[Object, Object]], removed_names: set[str]) -> None:
    """See that each doorway's brush has a named opening, which its door fills. Names that are there already stay.

    ``removed_names`` are those of doors that went with their doorways.
    """
    graph = rebuild(context)
    portals, taken = graph.portals, set(all_names(context.scene))
    waiting = taken - set(portals.name)
    apertures = np.flatnonzero(portals.aperture)
    apertures = apertures[np.lexsort((portals.id[apertures], -portals.area[apertures].round(4)))]
    openings = defaultdict(list)
    for row, keys in zip(apertures, graph.rooms.brush[graph.portal_rooms[apertures]].tolist(), strict=True):
        for key in keys:
            openings[key].append(row)

    unused = (name for number in count(1) if (name := f"door_{number}") not in taken)
    naming, stale = {}, removed_names & waiting
    for brush, door in doorways:
        settings, rows = (
            door.hammerite.door,
            [row for key in keys_of(context.scene, brush)[:1] for row in openings[key]],
        )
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
