"""The tables that a bake makes and the query reads. docs/baked-sound.md describes each array.

A place is a probe or one side of a door's barrier: the probes come first, and side ``s`` is place ``probes + s``.
An array named ``first`` says where each row's entries start in the arrays after it, and ends with their total.
"""

from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np

from ..arrays.indexing import Array

Stored = TypeVar("Stored")

TILE = 64
"""Places whose sound is baked together."""
IN_SIGHT, THROUGH_WALL, NO_WAY = -1, -2, -3
"""What ``via`` holds where there is no border to go by."""
LOUDEST_DB, DB_STEP, SILENT = 30.0, 0.5, 255
"""A byte ``n`` of ``Pairs.levels`` is ``LOUDEST_DB - n * DB_STEP``, unless it is ``SILENT``."""
EXTRA_STEPS = 16
"""A byte ``n`` of ``Pairs.extra`` is ``(n / EXTRA_STEPS) ** 2`` metres."""
SNAP = 0.1
"""A point this far inside solid counts as being in the nearest air."""


@dataclass(frozen=True, eq=False)
class CellGrid:
    """From a point to its room and probe."""

    bins: Array
    """The lowest corner of a grid over the level, and its spacing."""
    bin_counts: Array
    bin_first: Array
    bin_cells: Array
    boxes: Array
    """Grown by ``SNAP``."""
    first: Array
    planes: Array
    room: Array
    spacing: Array
    grids: Array
    probes: Array
    """For each voxel of each cell's box; -1 in an excluded room."""


@dataclass(frozen=True, eq=False)
class Places:
    points: Array
    exposure: Array
    first: Array
    neighbour: Array
    border: Array
    border_boxes: Array
    """The first borders are the barriers."""
    border_points: Array
    border_reach: Array
    border_portal: Array
    door_slabs: Array
    """For each barrier: a plane, and how far from it the barrier reaches."""
    side_area: Array
    side_floor: Array
    door_layer: Array
    door_share: Array
    layer_barrier: Array

    @property
    def probes(self) -> int:
        return len(self.points) - len(self.side_area)


@dataclass(frozen=True, eq=False)
class Sky:
    """The weather at each place with no door letting any through, and what each side of a door adds."""

    power: Array
    first: Array
    side: Array
    gain: Array


@dataclass(frozen=True, eq=False)
class Ways:
    """The ways out that each probe may hear the weather from."""

    portal: Array
    points: Array
    area: Array
    near: Array
    far: Array
    first: Array
    way: Array
    via: Array
    extra: Array


@dataclass(frozen=True, eq=False)
class Couplings:
    """How each place hears a point sound that comes out of each side of a door."""

    echo: Array
    """For each place, roughly the reflected power of a sound that is there too."""
    first: Array
    side: Array
    gain: Array
    seen: Array
    via: Array
    length: Array


@dataclass(frozen=True, eq=False)
class Pairs:
    """One tile of sources, and the places that hear any of them without a door between."""

    listeners: Array
    levels: Array
    """(listeners, TILE, 3)"""
    via: Array
    extra: Array


class Baked(Protocol):
    """A bake that was read from a file, or one that makes each table when it is first asked for."""

    @property
    def cells(self) -> CellGrid: ...
    @property
    def places(self) -> Places: ...
    @property
    def sky(self) -> Sky: ...
    @property
    def ways(self) -> Ways: ...
    @property
    def couplings(self) -> Couplings: ...
    def pairs(self, tile: int) -> Pairs: ...
    def reverb(self, tile: int) -> Array:
        """(TILE, 3) seconds."""


def voxel_slots(grids: Array, voxels: Array) -> Array:
    """The index into ``CellGrid.probes`` of each voxel, or of the nearest one in its own row of ``grids``."""
    x, y, z = np.minimum(np.maximum(voxels - grids[:, :3], 0), grids[:, 3:6] - 1).astype(np.intp).T
    return grids[:, 6] + (x * grids[:, 4] + y) * grids[:, 5] + z


def first_of(owners: Array, count: int) -> Array:
    """The ``first`` array for entries that are in the order of their rows."""
    return owners.searchsorted(np.arange(count + 1))


def as_stored(table: Stored) -> Stored:
    """With just the digits that a file keeps, so that a bake answers alike before and after it is saved."""
    columns = vars(table).values()
    return type(table)(*(a.astype("f4").astype(float) if a.dtype.kind == "f" else a.astype(np.intp) for a in columns))
