"""The tables of a carved level. Rows come in no particular order: they refer to each other by key and id."""

from dataclasses import field
from enum import IntEnum

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import Ragged, Table
from ..geometry.polygons import Polygons
from ..geometry.polyhedra import Polyhedra

Keys = Array
"""Numbers that a brush, a block or a part keeps from carve to carve. Users never see them."""
Ids = Array
"""The numbers that users know rooms and portals by."""
STEP = -1
"""See ``Walls.triangle``."""


class Brushes(Table):
    """Every brush that was read, bad ones too. The settings are those of ``Brush``."""

    key: Keys
    name: Array
    """Strings, in an object array."""
    solid: Array
    order: Array
    lighting: Array
    zone: Array
    exposure: Array
    excluded: Array
    passage: Array
    reverb: Array
    matrix: Array
    digest: Array
    mesh_digest: Array
    stamp: Array


class WallState(IntEnum):
    SHOWN = 0
    """Kept, and part of the shell."""
    COVERED = 1
    """Kept, but a bigger room has a wall in the same place, which shows instead."""
    INSIDE = 2
    """Removed: it lies inside another room."""
    OPENING = 3
    """Removed: it is part of an aperture."""


class Walls(Table):
    """Convex pieces of a room's boundary. They face out of the room; the shell turns them round."""

    plane: Array
    polygon: Polygons
    cell: Array
    """The cell that it bounds, counted within the room."""
    state: Array
    source: Keys
    """The key of the brush, air or solid, whose face it came from."""
    material: Array
    """An index into the graph's materials."""
    uv_map: Ragged[Array]
    """For a wall with UVs of its own, one (2, 4) matrix from ``(x, y, z, 1)`` to ``(u, v)``; otherwise none."""
    face: Array = field(default_factory=lambda: np.empty(0, np.int32))
    """The number of its face in the source's mesh. Faces in one plane with one material count as the first of them,
    unless the mesh has UVs or attributes. It is -1 in an exported graph and in a record of format 1."""
    triangle: Array = field(default_factory=lambda: np.empty(0, np.int32))
    """Counted from 1 within a face that is bent, or whose UVs are. It is 0 on a flat face, and ``STEP`` for the step of
    under a millimetre between two faces that count as one plane."""

    def __post_init__(self) -> None:
        if len(self.face) < len(self.plane):
            vars(self).update(face=np.full(len(self), -1, np.int32), triangle=np.zeros(len(self), np.int32))


class Links(Table):
    """Convex patches through which one cell opens into another. Each faces from the first into the second."""

    cells: Array
    """(links, 2), each counted within its own room."""
    plane: Array
    polygon: Polygons


class Overlaps(Table):
    """Convex volumes that a cell of one room shares with a cell of another."""

    cells: Array
    """(overlaps, 2), each counted within its own room."""
    center: Array
    volume: Array


class Rooms(Table):
    id: Ids
    brush: Keys
    """The key of its air brush."""
    volume: Array
    center: Array
    """A point well inside: the middle of its largest cell."""
    box: Array
    open_to_sky: Array
    revision: Array
    """Changes whenever the room's cells, walls or portals may have, so that caches can go by room."""
    cells: Ragged[Polyhedra]
    links: Ragged[Links]
    """Between the room's own cells."""
    walls: Ragged[Walls]


class Portals(Table):
    id: Ids
    rooms: Ids
    """(portals, 2) room ids. The cells of its links and overlaps are in the same order."""
    aperture: Array
    """False for an overlap."""
    name: Array
    """Strings, in an object array; empty for none."""
    area: Array
    center: Array
    """An aperture's centroid, which a concave one may not cover; for an overlap, a point in the shared space."""
    normal: Array
    """From the first room into the second. Zero for an overlap, as the area is."""
    links: Ragged[Links]
    """The convex pieces of an aperture."""
    overlaps: Ragged[Overlaps]


class Tombstones(Table):
    """Rooms and portals that have gone, whose ids wait for them to come back."""

    id: Ids = field(default_factory=lambda: np.empty(0, np.int64))
    brushes: Keys = field(default_factory=lambda: np.empty((0, 2), np.int64))
    """(rows, 2) keys, the lower first. A room has its own twice."""
    kind: Array = field(default_factory=lambda: np.empty(0, np.int8))
    """0 for an overlap, 1 for an aperture and 2 for a room."""
    center: Array = field(default_factory=lambda: np.empty((0, 3)))
    """In the space of the first brush."""
