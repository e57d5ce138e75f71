"""From the pieces that openings cut the air into, to rooms."""

import heapq
from dataclasses import dataclass, field

import numpy as np

from ..arrays.indexing import Array, components, group_rows, sum_by
from .openings import Narrows
from .space import UNCUT, Space

_THINNEST = 0.35
"""Air that is on average thinner than this is a gap, not a room."""
_MOST_OPEN = 0.4
"""Air with more of its surface in openings is a doorway."""
_ALCOVE = 0.75
"""Air behind an opening is an alcove unless it is this deep, as a share of the opening's size."""
_PASSAGE = 1.75
"""And this deep if that opening has no lintel. Otherwise it is only the way past a thick pillar."""


@dataclass
class _Piece:
    volume: float
    walls: float
    borders: dict[int, dict[int, float]] = field(default_factory=dict)
    """By neighbour, the area of each opening between the two. Both pieces hold the same dictionary."""

    def is_room(self, smallest: float, framed: Array) -> bool:
        openings = sum(sum(border.values()) for border in self.borders.values())
        surface = self.walls + openings
        mouth, main = max(((area, row) for each in self.borders.values() for row, area in each.items()), default=(0, 0))
        depth = _PASSAGE if mouth and not framed[main] else _ALCOVE
        least = max(smallest, _THINNEST * surface / 2, depth * mouth**1.5)
        return self.volume >= least and openings <= _MOST_OPEN * surface


def merge_pieces(space: Space, openings: Narrows, smallest: float) -> Array:
    """Each cell's room. The links that are part of an opening are tagged with its row."""
    faces = space.faces
    piece = space.parts(faces.tag == UNCUT)
    volumes, walls = sum_by(piece, space.volumes, 0), space.wall_areas(piece, space.is_wall)
    pieces = {row: _Piece(*sizes) for row, sizes in enumerate(zip(volumes.tolist(), walls.tolist(), strict=True))}
    links = np.flatnonzero(~space.is_wall & (faces.tag >= 0))
    rows = np.column_stack([np.sort(piece[faces.cells[links]]), faces.tag[links]])
    group, first = group_rows(*rows.T)
    for (one, other, opening), area in zip(rows[first].tolist(), np.bincount(group, space.areas[links]), strict=True):
        if one != other:
            border = pieces[other].borders[one] = pieces[one].borders.setdefault(other, {})
            border[opening] = area

    merger = _Merger(pieces, openings)
    merger.absorb_small(smallest)
    while merger.join_wide():
        merger.absorb_small(smallest)
    return components(len(volumes), *np.array(merger.joined, np.intp).reshape(-1, 2).T)[piece]


@dataclass
class _Merger:
    pieces: dict[int, _Piece]
    openings: Narrows
    joined: list[tuple[int, int]] = field(default_factory=list)

    def absorb_small(self, smallest: float) -> None:
        """Smallest first, give each piece that is no room to the neighbour that it is most open to."""
        queue = sorted((piece.volume, row) for row, piece in self.pieces.items())
        while queue:
            volume, row = heapq.heappop(queue)
            piece = self.pieces.get(row)
            if piece is None or piece.volume != volume or piece.is_room(smallest, self.openings.framed):
                continue
            areas = {other: sum(each.values()) for other, each in piece.borders.items() if not self._has_door(each)}
            if areas:
                most = max(areas.values())
                # The halves of a doorway that is cut lengthwise must go the same way.
                host = max((self.pieces[other].volume, other) for other in areas if areas[other] > 0.98 * most)[1]
                self._join(host, row)
                heapq.heappush(queue, (self.pieces[host].volume, host))

    def join_wide(self) -> bool:
        """Join the pieces whose openings, taken together, are no narrowing: the two ways round a pillar, say."""
        count = len(self.joined)
        for row, piece in list(self.pieces.items()):
            for other in list(piece.borders) if row in self.pieces else ():
                if other > row and not self._parts(piece.borders[other]):
                    self._join(row, other)
        return len(self.joined) > count

    def _has_door(self, border: dict[int, float]) -> bool:
        return any(self.openings.has_door[opening] for opening in border)

    def _parts(self, border: dict[int, float]) -> bool:
        main = max(border, key=border.__getitem__)
        area = border[main] if self.openings.framed[main] else sum(border.values())
        return self._has_door(border) or area < self.openings.allowance[main]

    def _join(self, row: int, other: int) -> None:
        host, guest = self.pieces[row], self.pieces.pop(other)
        host.volume, host.walls = host.volume + guest.volume, host.walls + guest.walls
        for neighbour, border in guest.borders.items():
            del self.pieces[neighbour].borders[other]
            if neighbour != row:
                shared = self.pieces[neighbour].borders[row] = host.borders.setdefault(neighbour, {})
                for opening, area in border.items():
                    shared[opening] = shared.get(opening, 0) + area
        self.joined.append((row, other))
