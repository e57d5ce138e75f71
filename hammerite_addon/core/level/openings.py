"""Which portals a designer sees as one hole. That is an opening: it has one name, one link, and its own doors."""

from collections.abc import Sequence

import numpy as np

from ..arrays.indexing import Array, best_of_groups, components, flags, group_rows, matches, run_heads
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, grown, point_boxes
from ..geometry.tolerances import PARALLEL, TOUCH
from .door_reach import door_positions, near_apertures, shut_together, tunnels
from .entities import Door
from .tables import Portals, Rooms

_GENTLE_BEND = 0.6
"""Apertures that meet with normals this alike, as on a round or bevelled wall, are one hole. Round a corner, two."""
_LARGEST_DOORWAY = 30.0
"""In cubic metres."""
_FACING = 0.5


class Openings(Table):
    """In the order of their ids. Every aperture is in one, and so is every overlap of a passage."""

    id: Array
    """The lowest id among its portals."""
    name: Array
    """Strings, in an object array; empty for none."""
    portals: Ragged[Array]
    """Rows of the graph's portals, in the order of their ids."""
    passages: Ragged[Array]
    """Rows of the rooms that it is made of. It has none where two rooms abut."""


def find_openings(
    rooms: Rooms, portals: Portals, ends: Array, marked: Array, ties: Array, doors: Sequence[Door]
) -> Openings:
    """``ends`` holds each portal's room rows, ``marked`` flags the rooms of passage brushes, and each of the (n, 2)
    ``ties`` is two portal rows that are known to be in one opening.
    """
    count, passage = len(portals), find_passages(rooms, portals, ends, marked)
    if doors := [door for door in doors if not door.portal]:
        points = door_positions(doors)
        near = near_apertures(portals, points)
        ties = join([ties, shut_together(portals, doors, near)])
        passage[tunnels(rooms, portals, ends, points[~flags(near.point, len(doors))], ~passage)] = True
    in_passage = passage[ends].any(axis=1)
    # Portals and rooms are nodes of one graph, the rooms numbered after the portals.
    portal, end = np.nonzero(passage[ends])
    joints = [
        np.column_stack([portal, count + ends[portal, end]]),
        count + _parted_by_posts(rooms, np.flatnonzero(marked)),
        _round_bends(portals, np.flatnonzero(portals.aperture & ~in_passage)),
        ties,
    ]
    part = components(count + len(rooms), *join(joints).T)

    members = np.flatnonzero(portals.aperture | in_passage)
    members = members[portals.id[members].argsort()]
    first = np.sort(group_rows(part[members])[1])
    number = np.full(len(part), -1)
    number[part[members[first]]] = np.arange(len(first))
    opening = number[part]
    named = members[portals.name[members] != ""][::-1]
    names = np.full(len(first), "", object)
    names[opening[named]] = portals.name[named]
    passages = np.flatnonzero(opening[count:] >= 0)
    passages = passages[rooms.id[passages].argsort()]
    return Openings(
        portals.id[members[first]],
        names,
        Ragged.grouped(members, opening[members], len(first)),
        Ragged.grouped(passages, opening[count + passages], len(first)),
    )


def find_passages(rooms: Rooms, portals: Portals, ends: Array, marked: Array) -> Array:
    """Flag the marked rooms, and small ones that only poke into bigger ones: they have no aperture to take a door."""
    room, beyond = ends.ravel(), ends[:, ::-1].ravel()
    unlike = portals.aperture.repeat(2) | (rooms.volume[beyond] <= rooms.volume[room]) | marked[beyond]
    between = np.bincount(room, minlength=len(rooms)) >= 2
    return marked | (between & ~flags(room[unlike], len(rooms)) & (rooms.volume <= _LARGEST_DOORWAY))


def _parted_by_posts(rooms: Rooms, passages: Array) -> Array:
    """(n, 2) rooms of one passage brush that have one solid between them. Those of an Array have none."""
    family = group_rows(rooms.brush[passages])[0]
    divided = passages[np.bincount(family)[family] > 1]
    walls = rooms.walls[divided]
    walls = walls.where(walls.values.source != rooms.brush[divided[walls.owners]])
    room, normals = divided[walls.owners], walls.values.plane[:, :3]
    beside = group_rows(rooms.brush[room], walls.values.source)[0]
    one, other = matches(beside, beside)
    offsets = take(rooms.center, room[other]) - take(rooms.center, room[one])
    ahead, behind = (poly.dot(poly.unit(offsets), take(normals, each)) for each in (one, other))
    facing = np.flatnonzero((ahead > _FACING) & (behind < -_FACING))
    nearest = facing[best_of_groups(one[facing], -poly.norm(offsets[facing]))]
    return np.column_stack([room[one[nearest]], room[other[nearest]]])


def _round_bends(portals: Portals, apertures: Array) -> Array:
    """(n, 2) of these apertures that join the same two rooms, and meet at a gentle bend."""
    ids = portals.rooms[apertures]
    pair = group_rows(ids.min(axis=1), ids.max(axis=1))[0]
    several = np.bincount(pair)[pair] > 1
    apertures, pair = apertures[several], pair[several]
    if not len(apertures):
        return np.empty((0, 2), np.intp)
    links = portals.links[apertures]
    corners = poly.points_by_row(links.values.polygon, links)
    boxes, groups = point_boxes(corners.values), pair[corners.owners]
    one, other = (apertures[corners.owners[each]] for each in aabb_overlaps(grown(boxes, TOUCH), boxes, groups, groups))
    once = run_heads(one) | run_heads(other)
    one, other = one[once], other[once]
    alike = poly.dot(take(portals.normal, one), take(portals.normal, other))
    alike *= np.where(portals.rooms[one, 0] == portals.rooms[other, 0], 1, -1)
    # In one plane, apertures that shared an edge would be one already: these only touch at a corner.
    return np.column_stack([one, other])[(alike > _GENTLE_BEND) & (alike <= PARALLEL)]
