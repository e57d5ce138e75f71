"""The portal under the mouse, and what is said about it."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Context

from ...core.level.frames import frames
from ...core.level.graph import Graph
from ...core.plan.portal_picking import Aim, PortalPicker
from ...core.plan.slicing import Cut
from ..views.memo import remembered
from ..views.rays import shown_ray
from ..views.shown import shown_cut

_SLACK_PIXELS = 8


@dataclass(frozen=True)
class Target:
    """What is pointed at: a whole opening, or an overlap, which cannot be named."""

    portal: int
    """The id of the portal that has the name, or would get it."""
    row: int
    name: str
    rooms: tuple[str, ...]
    """The brushes that it joins."""
    opening: int | None


@remembered(4)
def target_of(graph: Graph, portal: int) -> Target | None:
    portals = graph.portals
    if portal not in portals.id:
        return None
    row = int((portals.id == portal).argmax())
    if not graph.nameable[row]:
        return Target(portal, row, "", tuple(graph.room_brushes.name[graph.portal_rooms[row]]), None)
    opening = int(graph.portal_openings[row])
    row = next((each for each in graph.openings.portals.row(opening).tolist() if portals.name[each]), row)
    rooms = frames(graph, np.array([opening])).rooms[0]
    rooms = np.sort(rooms if rooms.min() >= 0 else graph.portal_rooms[row])
    return Target(int(portals.id[row]), row, portals.name[row], tuple(graph.room_brushes.name[rooms]), opening)


@remembered(4)
def _picker(graph: Graph, cut: Cut | None) -> PortalPicker:
    return PortalPicker(graph, cut)


def portal_under(context: Context, graph: Graph, x: float, y: float) -> int:
    """The id of the portal at a pixel of the region, or 0."""
    pixels = (x, y), (x + _SLACK_PIXELS * context.preferences.system.ui_scale, y)
    origins, directions, reaches = zip(*[shown_ray(context, pixel) for pixel in pixels], strict=True)
    slack, spread = (float(np.linalg.norm(pair[1] - pair[0])) for pair in (origins, directions))
    row = _picker(graph, shown_cut(context)).pick(Aim(origins[0], directions[0], slack, spread))
    return int(graph.portals.id[row]) if row >= 0 and reaches[0] else 0
