"""A carved level: rooms and portals, and what follows from them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays.indexing import Array, best_of_groups, components, find, flags
from ..arrays.table import take
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, grown, point_boxes
from ..geometry.polyhedra import Polyhedra
from ..geometry.tolerances import TOUCH
from ..problems.diagnostics import Diagnostic
from .brush import Lighting, Zone
from .entities import Entities
from .openings import Openings, find_openings, find_passages
from .tables import Brushes, Portals, Rooms, Tombstones


def is_sky(material: str) -> bool:
    return material.lower().startswith("sky_")


def priorities(rooms: Rooms) -> Array:
    """Rank rooms from 0, so that the bigger one is higher. Position settles a tie, whatever the ids and names."""
    return np.lexsort((-rooms.id, *-rooms.center.round(4).T[::-1], rooms.volume.round(4))).argsort()


def locate(cells: Polyhedra, boxes: Array, ranks: Array, points: Array) -> Array:
    """For each point, the cell of the highest rank that holds it, or -1."""
    points = np.asarray(points, float).reshape(-1, 3)
    finite = np.flatnonzero(np.isfinite(points).all(axis=1))
    point, cell = aabb_overlaps(grown(point_boxes(points[finite]), TOUCH), boxes)
    point = finite[point]
    depth = polyhedra.depths(polyhedra.planes_of(cells), cell, take(points, point))
    near = depth >= -TOUCH
    point, cell, depth = point[near], cell[near], depth[near]
    # A point in the hairline between two touching rooms goes to the nearer one.
    best = best_of_groups(point, np.where(depth >= -TOUCH / 10, ranks[cell], depth))
    found = np.full(len(points), -1)
    found[point[best]] = cell[best]
    return found


@dataclass(frozen=True, eq=False)
class Graph:
    """Never changed once made. Each array derived here has one entry for each row of ``rooms``, unless it says so."""

    brushes: Brushes
    rooms: Rooms
    portals: Portals
    materials: tuple[str, ...] = ("",)
    """Names, the first being no material. Later carves only add to them."""
    diagnostics: tuple[Diagnostic, ...] = ()
    entities: Entities = field(default_factory=Entities)
    next_room_id: int = 1
    next_portal_id: int = 1
    tombstones: Tombstones = field(default_factory=Tombstones)
    ties: Array = field(default_factory=lambda: np.empty((0, 2), np.int64))
    """Pairs of portal ids that are one opening though their shapes do not show it, as when a post divides a gate."""

    def room_rows(self, ids: Array) -> Array:
        """The row of each room id, or -1."""
        return find(self.rooms.id, ids)

    @cached_property
    def portal_rooms(self) -> Array:
        """(portals, 2) room rows."""
        return self.room_rows(self.portals.rooms)

    def portals_from(self, rows: Array) -> Portals:
        """The portals whose first room is in one of these rows."""
        return self.portals[flags(rows, len(self.rooms))[self.portal_rooms[:, 0]]]

    @cached_property
    def room_brushes(self) -> Brushes:
        """The name and settings of each room's brush."""
        return self.brushes[find(self.brushes.key, self.rooms.brush)]

    @cached_property
    def openings(self) -> Openings:
        ties = find(self.portals.id, self.ties)
        marked, doors = self.room_brushes.passage, self.entities.doors
        return find_openings(self.rooms, self.portals, self.portal_rooms, marked, ties, doors)

    @cached_property
    def passages(self) -> Array:
        """Whether each room is a doorway or window, by its brush's setting or by its shape."""
        return find_passages(self.rooms, self.portals, self.portal_rooms, self.room_brushes.passage)

    @cached_property
    def portal_openings(self) -> Array:
        """For each portal, the row of its opening, or -1 for an overlap that is in none."""
        found = np.full(len(self.portals), -1, np.intp)
        found[self.openings.portals.values] = self.openings.portals.owners
        return found

    @cached_property
    def nameable(self) -> Array:
        """One flag for each portal. Other overlaps than a passage's are one space, with nothing to name."""
        return self.portals.aperture | self.passages[self.portal_rooms].any(axis=1)

    @cached_property
    def sky_materials(self) -> Array:
        """One flag for each material."""
        return np.array([is_sky(name) for name in self.materials], bool)

    @cached_property
    def priority(self) -> Array:
        return priorities(self.rooms)

    @cached_property
    def sky_sources(self) -> Array:
        """The rooms where the sky's reach starts."""
        lighting = self.room_brushes.lighting
        return (lighting == Lighting.EXTERIOR) | (self.rooms.open_to_sky & (lighting == Lighting.AUTO))

    @cached_property
    def passes_sky(self) -> Array:
        """One flag for each portal: whether the sky's reach spreads through it."""
        return (self.room_brushes.lighting != Lighting.INTERIOR)[self.portal_rooms].all(axis=1)

    @cached_property
    def reaches_sky(self) -> Array:
        parts = components(len(self.rooms), *self.portal_rooms[self.passes_sky].T)
        return flags(parts[self.sky_sources], len(parts))[parts]

    @cached_property
    def zone(self) -> Array:
        """``Zone`` values, with Auto settled."""
        chosen = self.room_brushes.zone
        return np.where(chosen == Zone.AUTO, np.where(self.rooms.open_to_sky, Zone.EXTERIOR, Zone.INTERIOR), chosen)

    @cached_property
    def exposure(self) -> Array:
        """0 in an Interior zone, 1 in an Exterior one, and the brush's setting between."""
        return np.where(self.zone == Zone.SEMI_EXTERIOR, self.room_brushes.exposure, self.zone == Zone.EXTERIOR)

    @property
    def cells(self) -> Polyhedra:
        """All cells, room after room. Cell ``i`` of room row ``r`` is ``rooms.cells.starts[r] + i``."""
        return self.rooms.cells.values

    @cached_property
    def cell_boxes(self) -> Array:
        """One for each cell."""
        return bounds(polyhedra.corners(self.cells))

    def cells_at(self, points: Array) -> Array:
        """For each of (n, 3) points, its cell in the room that it belongs to, or -1 in solid."""
        return locate(self.cells, self.cell_boxes, self.priority[self.rooms.cells.owners], points)

    def rooms_at(self, points: Array) -> Array:
        """For each of (n, 3) points, the id of its room, or 0 in solid."""
        return np.append(self.rooms.id[self.rooms.cells.owners], 0)[self.cells_at(points)]
