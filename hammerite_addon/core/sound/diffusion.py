"""How the sound that comes in by an opening fills a space: part goes straight on, and the walls scatter the rest.

Levels here are powers, 1 being the level of sound that arrives equally from all round.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, blocks, group_rows, ranges, run_heads, starts_of, sum_by
from ..arrays.table import Ragged, take
from ..geometry.rectangles import Rectangles, dot, length
from .bands import AIR
from .layout import Layout
from .network import Transfers
from .patches import find_patches
from .routes import Reaches, Routes

# These three bound how fast a level can change from place to place; see spill.py.
_LEAST_SIZE = 0.6
"""An opening radiates as if from at least this many metres behind itself."""
_LEAST_DECAY_LENGTH = 0.7
_SHADOW = 0.5
"""The straight part falls as ``exp(-_SHADOW * reaches.detour)``."""

CLOSE = 16.0
"""Close to an opening, the level is drawn to a mean of what comes in and what goes out, which both sides share."""
_INWARD = 0.44
"""The weight of what comes in. Being under a half, it makes any mismatch a fall in the direction of the flow."""
_DECAY = 1.5
"""Diffusion theory has 3 for an endless space. Real ones throw sound back, and this fits traced rays better."""

_BENDS = 1.0
"""Scattered sound is poor at turning corners: a detour counts this many more times."""

_PATCH_PAIRS = 300_000
PAIRS_AT_ONCE = 16_000


@dataclass(frozen=True, eq=False)
class Flows:
    """The levels at every side, once a source's sound is in balance."""

    coming: Array
    going: Array
    """Both (sides, 3), and on the room's side of any door."""
    columns: Array
    """What the formula for a level reads, packed so that one look-up finds it."""


class Diffusion:
    def __init__(self, layout: Layout) -> None:
        self.layout, spaces = layout, layout.spaces
        self.enclosed = spaces.exposure[layout.side_space] < 1
        """For each side, whether its space is anything but Exterior."""
        opening = np.arange(len(self.enclosed)) >> 1
        self.shapes, self.area = layout.opening_shapes[opening], layout.opening_area[opening]
        self.reflected = (1 - spaces.absorption) * np.exp(-AIR * spaces.free_path[:, None])
        """(spaces, 3): what is left after crossing the space and meeting a wall."""
        lost = 1 - self.reflected * (spaces.wall_area / spaces.area)[:, None]
        self.decay = 1 / np.maximum(spaces.free_path[:, None] / np.sqrt(_DECAY * lost), _LEAST_DECAY_LENGTH)
        """(spaces, 3): scattered sound falls as ``exp(-decay * distance)``."""
        self.patches = find_patches(layout, self._patch_sizes())
        self.routes = self._routes_from_sides()
        self._side_decay = np.ascontiguousarray(self.decay[layout.side_space].T)
        # At these depths an opening takes up half of the view from its own plane, and its solid angle from afar.
        self._depths = np.maximum(self.shapes.halves / np.sqrt(np.pi), _LEAST_SIZE)
        self.transfers, self._glow = self._couple()
        self._first_transfers = run_heads(self.transfers.outlet).nonzero()[0]
        space = layout.side_space
        per_area = sum_by(space, self._glow.T, len(spaces)) / (spaces.open_area[:, None] + 1e-12)
        self._even_glow = np.ascontiguousarray(per_area[space].T * self.area)

    def flows(self, coming: Array, sent: Array | float = 0.0) -> Flows:
        """From the (sides, 3) levels that come in, and what any source sends straight out by each side."""
        going, transfers = np.zeros(coming.shape) + sent, self.transfers
        passed = transfers.share.T * np.ascontiguousarray(coming.T).take(transfers.inlet, axis=1)
        going[self.enclosed] += np.add.reduceat(passed, self._first_transfers, axis=1).T
        passing = _INWARD * coming + (1 - _INWARD) * going
        columns = np.concatenate([coming.T, passing.T, coming.T * self._glow, self._side_decay])
        return Flows(coming, going, np.ascontiguousarray(columns))

    def heard(self, flows: Flows, reaches: Reaches, count: int) -> Array:
        """(points, 3): a weighted mean of the walls and the openings in view, so never more than what comes in."""
        side, metres = reaches.emitter, winding_of(reaches)
        view = self.view(side, reaches.distance, reaches.detour)
        close = CLOSE * view**2
        coming, passing, glow, decay = flows.columns.take(side, axis=1, mode="wrap").reshape(4, 3, len(side))
        parts = (coming * view + passing * close) * np.exp(-AIR[:, None] * metres) + glow * np.exp(decay * -metres)
        first, found = run_heads(reaches.point).nonzero()[0], np.zeros((count, 3))
        weight = 1 + np.add.reduceat(view + close, first)
        found[reaches.point[first]] = (np.add.reduceat(parts, first, axis=1) / weight).T
        return found

    def prominence(self, flows: Flows, reaches: Reaches) -> Array:
        """(pairs, 3): how much each side stands out. Unlike its part in the level, it goes by size and route alone."""
        side = reaches.emitter
        view = self.view(side, reaches.distance, reaches.detour)
        glow = self._even_glow.take(side, axis=1) * self._decayed(side, winding_of(reaches))
        return (view + glow).T * take(flows.coming, side)

    def levels(self, flows: Flows, cells: Array, points: Array) -> Array:
        """(n, 3) powers at (3, n) points, each as if in its listed cell."""
        found, order = np.empty((len(cells), 3)), cells.argsort()  # Neighbours then read the same routes.
        for block in blocks(self.routes.by_cell.counts[cells[order]], PAIRS_AT_ONCE):
            rows = order[block]
            reaches = self.routes.measure(cells[rows], points.take(rows, axis=1))
            found[rows] = self.heard(flows, reaches, len(rows))
        return found

    def wall_glow(self, spaces: Array, on_walls: Array, on_openings: Array) -> Array:
        """(n, 3): the level of the walls by an emitter, for each square metre of level 1 that it sends onto them.

        The arguments are the areas of its space, weighted by how the sound decays. As much is lost as is sent.
        """
        reflected = self.reflected[spaces]
        lost = (1 - reflected) * on_walls + on_openings + 1e-12
        return reflected * (on_walls + on_openings) / (on_walls + 1e-12) / lost

    def view(self, side: Array, distance: Array, detour: Array) -> Array:
        """The opening's solid angle over that of everything else, less what corners hide."""
        depths = self._depths.take(side, axis=1) + distance
        return self.area[side] / (4 * np.pi * depths[0] * depths[1]) * np.exp(-_SHADOW * detour)

    def scattered(self, side: Array, metres: Array) -> Array:
        """(3, n): the level of the walls this far from each side, if a level of 1 comes in by it."""
        return self._glow.take(side, axis=1) * self._decayed(side, metres)

    def _decayed(self, side: Array, metres: Array) -> Array:
        return np.exp(self._side_decay.take(side, axis=1) * -metres)

    def _patch_sizes(self) -> Array:
        """A third of the decay length for each space, or up to all of it in a level where that would take long."""
        spaces, sizes = self.layout.spaces, 1 / self.decay[:, 1]
        sides = np.bincount(self.layout.side_space[self.enclosed], minlength=len(spaces))
        return sizes * np.clip(np.sqrt((sides * spaces.area / sizes**2).sum() / _PATCH_PAIRS), 1 / 3, 1)

    def _routes_from_sides(self) -> Routes:
        layout = self.layout
        sides = (2 * layout.pieces.owners[:, None] + np.arange(2)).ravel()
        cells = layout.gates.cells[layout.pieces.values].ravel()
        first = group_rows(sides, cells)[1]
        first = first[self.enclosed[sides[first]]]
        tolls = np.where(layout.spaces.between, np.inf, layout.necks)
        no_doors = np.zeros(len(tolls), np.int64)
        return Routes(layout, self.shapes, sides[first], cells[first], tolls, layout.spaces.of_cell, no_doors)

    def _couple(self) -> tuple[Transfers, Array]:
        """What each side passes to each other side of its space, and the (3, sides) level that it gives the walls."""
        spaces, space, count = self.layout.spaces, self.layout.side_space, len(self.enclosed)
        mates = Ragged.grouped(self.enclosed.nonzero()[0], space[self.enclosed], len(spaces))
        rank = np.zeros(count, np.intp)
        rank[mates.values] = ranges(np.zeros_like(mates.counts), mates.counts)
        counts = mates.counts[space] * self.enclosed
        outlet, inlet = np.arange(count).repeat(counts), mates.values[ranges(mates.starts[space], counts)]
        on_walls, on_pairs = self._integrate(starts_of(counts), rank, len(outlet))
        decayed, seen, distance = np.split(on_pairs / self.area[outlet, None], [3, 4], axis=1)

        # Walls take at least their share of the whole surface, which a view from the middle of a thin room misses.
        most = (spaces.open_area / spaces.area)[space]
        straight = self._form_factors(outlet, inlet) * seen[:, 0]
        straight *= np.minimum(most / (sum_by(outlet, straight, count) + 1e-12), 1)[outlet]
        to_walls = 1 - sum_by(outlet, straight, count)
        glow = self.wall_glow(space, on_walls, sum_by(inlet, on_pairs[:, :3], count)) * (self.area * to_walls)[:, None]
        glow = np.minimum(glow, self.reflected[space])
        share = straight[:, None] * np.exp(-AIR * distance) + to_walls[outlet, None] * glow[inlet] * decayed
        # No opening may give out more than the loudest takes in, or a loop of rooms would amplify.
        share /= np.maximum(sum_by(outlet, share, count) / 0.999, 1)[outlet]
        return Transfers(outlet, inlet, np.asfortranarray(share)), np.ascontiguousarray(glow.T)

    def _integrate(self, first_pair: Array, rank: Array, pair_count: int) -> tuple[Array, Array]:
        """Each side's decay summed over the walls; and its decay, visibility and distance over each other side."""
        patches = self.patches
        on_walls, on_pairs = np.zeros((len(rank), 3)), np.zeros((pair_count, 5))
        for block in blocks(self.routes.by_cell.counts[patches.cell], 2 * PAIRS_AT_ONCE):
            some = patches[block]
            reaches = self.routes.measure(some.cell, np.ascontiguousarray(some.point.T))
            patch, side, distance = reaches.point, reaches.emitter, reaches.distance
            decayed = self._decayed(side, winding_of(reaches))
            values = (
                np.concatenate([decayed, [np.exp(-4 * _SHADOW * reaches.detour), distance]]).T * some.area[patch, None]
            )
            wall = some.side[patch] < 0
            on_walls += sum_by(side[wall], values[wall, :3], len(rank))
            pairs, pair = np.unique(first_pair[some.side[patch[~wall]]] + rank[side[~wall]], return_inverse=True)
            on_pairs[pairs] += sum_by(pair, values[~wall], len(pairs))
        return on_walls, on_pairs

    def _form_factors(self, outlet: Array, inlet: Array) -> Array:
        """The share of each outlet's view that its inlet fills, were nothing in the way."""
        # The middle of the smaller opening stands for it better; reciprocity gives the other direction.
        swap = self.area[outlet] > self.area[inlet] * (1 + 1e-6)
        small, large = np.where(swap, inlet, outlet), np.where(swap, outlet, inlet)
        inward = self.shapes.normal * np.where(np.arange(len(self.area)) & 1, 1, -1)
        eyes, seen = self.shapes.center[:, small], self.shapes[large]
        facing = dot(eyes - seen.center, inward[:, large]) > 1e-4
        factor = _view_factors(eyes, inward[:, small], seen) * facing * np.minimum(self.area[large] / seen.areas, 1)
        return factor * self.area[small] / self.area[outlet]


def winding(distance: Array, detour: Array, squeeze: Array) -> Array:
    """The distance over which scattered sound decays."""
    return distance + _BENDS * detour + squeeze


def winding_of(reaches: Reaches) -> Array:
    return winding(reaches.distance, reaches.detour, reaches.squeeze)


def _view_factors(eyes: Array, normals: Array, shapes: Rectangles) -> Array:
    """Lambert's formula, with any corner that is below the horizon raised onto it."""
    rays = [corner - eyes for corner in shapes.corners()]
    rays = [ray - normals * np.minimum(dot(ray, normals), 0) for ray in rays]
    total = np.zeros(len(shapes))
    for first, second in zip(rays, rays[1:] + rays[:1], strict=True):
        axis = np.cross(first, second, axis=0)
        sine = length(axis)
        total += np.arctan2(sine, dot(first, second)) * dot(axis, normals) / (sine + 1e-12)
    return np.abs(total) / (2 * np.pi)
