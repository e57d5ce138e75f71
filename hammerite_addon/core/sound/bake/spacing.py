"""How far apart probes are. Sound changes over about a mean free path, so that sets it, within what a level allows."""

import numpy as np

from ...arrays.indexing import Array, flags, sum_by
from ...geometry import polygons as poly
from ...geometry import polyhedra
from ...geometry.boxes import bounds
from ...geometry.tolerances import TOUCH
from ...level.graph import Graph
from ...problems.errors import HammeriteError
from .air import Air, floors_of, highest_wall
from .spaces import Spaces

MOST_AREA = 25e6
"""Square metres of wall and sky, and the number of spaces, past which a level is refused."""
MOST_SPACES = 50_000
_SPACINGS = 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128
_RANGES = (1.5, 3, 2500), (2, 3, 3500), (2, 4, 4500), (3, 4, 12_000), *[(each, each, 50_000) for each in _SPACINGS[3:]]
"""The finest and coarsest spacing in metres. A level gets the first range that needs no more voxels than it allows."""
_MOST_IN_A_SPACE = 5000
"""Voxels. Walls that all see each other cost the cube of their number to solve for."""
_SPARE_VOXELS, _SPARE_PAIRS = 30_000, 1200**2
"""What the open air may take beyond that, to come nearer to the coarsest spacing. The pairs are of probes on floors."""
_DRAFT_FACTORS, _DRAFT_VOXELS = (1, 2, 3, 4), 400
"""A draft's spacing is the first of these multiples that needs no more voxels, or else the last."""
_HEAD = 2.0


def spacings(graph: Graph, air: Air, spaces: Spaces, draft: bool) -> Array:
    """For each space."""
    area = spaces.surface.sum()
    if area > MOST_AREA or len(spaces.volume) > MOST_SPACES:
        raise HammeriteError(
            f"The level is too large for its sound to be baked: it has {area / 1e6:,.1f} km² of walls and sky in"
            f" {len(spaces.volume):,} spaces, and the limits are {MOST_AREA / 1e6:.0f} km² and {MOST_SPACES:,}"
        )
    floors = floors_of(graph, air)
    floor = sum_by(spaces.of_cell[floors.cell], poly.areas(floors.polygon), len(spaces.volume))

    def voxels(spacing: Array) -> float:
        return float(_voxels(spaces.volume, spaces.surface, spacing).sum())

    def pairs(spacing: Array) -> float:
        return float(((floor / spacing**2) ** 2).sum())

    steps = np.array(_SPACINGS, float)
    free_path = 4 * spaces.volume / np.maximum(spaces.surface, 1e-9)
    least, wanted = (steps[np.maximum(steps.searchsorted(free_path * share, "right") - 1, 0)] for share in (0.4, 0.7))
    too_fine = _voxels(spaces.volume[:, None], spaces.surface[:, None], steps[:-1]) > _MOST_IN_A_SPACE
    least = np.maximum(least, steps[too_fine.sum(axis=1)])
    for finest, coarsest, most in _RANGES:
        spacing = np.maximum(least, wanted.clip(finest, coarsest))
        if voxels(spacing) <= most:
            break
    # A tall sky makes a long free path, yet the houses under it need probes between them.
    most_voxels, most_pairs = voxels(spacing) + _SPARE_VOXELS, pairs(spacing) + _SPARE_PAIRS
    capped = (np.where(spaces.outdoors, np.minimum(spacing, cap), spacing) for cap in _SPACINGS if cap >= coarsest)
    spacing = next(each for each in capped if voxels(each) <= most_voxels and pairs(each) <= most_pairs)
    if draft:
        *finer, most = _DRAFT_FACTORS
        allowed = _DRAFT_VOXELS - len(spaces.of_cell) / 8  # fine geometry takes time too
        return spacing * next((each for each in finer if voxels(spacing * each) <= allowed), most)
    return spacing


def _voxels(volume: Array, surface: Array, spacing: Array) -> Array:
    return volume / spacing**3 + surface / spacing**2 / 4


def lump_limits(graph: Graph, air: Air, spacing: Array) -> Array:
    """How long each fragment's lump may grow. High in the open air few listen, and over the roofs little changes."""
    low = flags(floors_of(graph, air).cell, len(spacing))
    gates = air.gates[np.abs(air.gates.plane[:, 2]) > 0.5]
    below, above = np.where(gates.plane[:, 2:3] > 0, gates.cells, gates.cells[:, ::-1]).T
    bottoms, tops = bounds(polyhedra.corners(air.cells))[:, 2::3].T
    low[above[low[below] & ((tops - bottoms)[below] < _HEAD)]] = True
    aloft = bottoms > highest_wall(graph, air) + spacing
    return np.select([low | (graph.exposure[air.room] < 1), aloft], [1.5, 6], 3) * spacing + TOUCH
