"""What each place and each patch sees, measured along straight lines from wall to wall.

A line tells its two ends about each other, and every lump of air on the way about both. Lines start on walls and on
borders, more densely on small ones, so that even a keyhole is measured. Each counts for one over the sum of the
densities of all that it touches, which is multiple importance sampling with the balance heuristic.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...arrays.indexing import Array, batches, owners_of, ranges, run_heads, sum_by
from ...arrays.keys import packed_keys, unpacked_pairs
from ...arrays.table import Table, join, take
from ...geometry import polygons as poly
from ...steps import Steps, between
from ..bands import AIR
from .materials import Materials
from .tracer import Tracer

_LINES_TO_A_SQUARE = 100
"""On a square of wall whose side is the probes' spacing, or more in the large lumps high in the open air."""
_LEAST_ON_A_PATCH = 40
_LEAST_ON_A_BORDER = 30
_LINES_ON_A_WAY = 200, 1500
"""The least and the most. Between them, a level's ways share the number below."""
_LINES_ON_ALL_WAYS = 80_000
_LEAST_IN_A_LEVEL = 50_000
_DRAFT_SHARE = 0.04
"""Of all those lines."""
_LINES_AT_ONCE, _ROWS_AT_ONCE = 8000, 1000
_GOLDEN = 1.1673039782614187 ** -np.arange(1.0, 5.0)
"""Steps of the R4 sequence, which fills four dimensions evenly."""


class Views(Table):
    """A sparse matrix, in the order of its rows: the share of each row's sound that comes from each column.

    Rows are the places, then the patches. Columns are the patches, the sides of doors, and then the patches again, as
    heard through a wall.
    """

    row: Array
    column: Array
    share: Array
    """(n, 3), after air and the wall's absorption."""
    sheltered: Array
    """The same without what open air hides, which is how weather travels."""


@dataclass(frozen=True, eq=False)
class LineSurvey:
    views: Views
    sky: Array
    """(rows, 3): the weather that comes straight from open air."""
    area: Array
    reflectance: Array
    free_path: Array
    variance: Array
    """These four are for each patch. The last two are by band, of the lengths of the flights that bring it sound from
    walls: their mean, and their variance over its square. Air takes more from the longer ones.
    """
    leaks: Array
    """Samples of walls that pass sound: the piece in front, the one behind, area times share passed, and the point."""


@dataclass(frozen=True, eq=False)
class _Ends:
    """One end of each line."""

    piece: Array
    column: Array
    points: Array
    inward: Array
    """Along the line."""
    reflectance: Array
    back: Array
    passed: Array
    """The wall's other face, or -1, and the share of the sound there that comes through."""


class _Stretches(Table):
    """Each line as a run: one of its ends, the lumps of air that it passes through, and its other end."""

    line: Array
    probe: Array
    near: Array
    far: Array
    """Distances from the first end."""


def survey(tracer: Tracer, materials: Materials, draft: bool) -> Steps[LineSurvey]:
    yield 0.0
    surveyor = _Surveyor(tracer, materials, _DRAFT_SHARE if draft else 1)
    yield 0.0
    triangles = poly.fan_triangles(tracer.polygon)
    piece = owners_of(tracer.polygon.counts - 2)
    started = surveyor.starts[piece] > 0
    corners, piece = take(tracer.polygon.values, triangles[started].ravel()).reshape(-1, 3, 3), piece[started]
    order = np.lexsort((tracer.border[piece], surveyor.probe[piece]))
    corners, piece = corners[order], piece[order]
    corners[:, 1:] -= corners[:, :1]
    ends = np.floor((poly.norm(poly.cross(corners[:, 1], corners[:, 2])) / 2 * surveyor.starts[piece]).cumsum() + 0.5)
    counts = np.diff(ends, prepend=0).astype(np.intp)
    firsts = ends.astype(np.intp) - counts
    yield 0.0
    for batch in batches(counts, _LINES_AT_ONCE):
        numbers, owners = ranges(firsts[batch], counts[batch]), batch.start + owners_of(counts[batch])
        for start in range(0, len(numbers), 2 * _LINES_AT_ONCE):
            some = slice(start, start + 2 * _LINES_AT_ONCE)
            own = piece[owners[some]]
            rays = _rays(numbers[some], take(corners, owners[some]), take(tracer.plane, own))
            share = 0.95 * batch.start / len(counts)
            yield from between(share, share, surveyor.measure(own, *rays))
            yield share
    return (yield from between(0.95, 1, surveyor.result()))


def _rays(numbers: Array, triangles: Array, planes: Array) -> tuple[Array, Array]:
    """Spread evenly over each triangle, and by Lambert's law behind its plane."""
    along, across, turn, tilt = (numbers * _GOLDEN[:, None] + 0.5) % 1
    folded = along + across > 1
    along, across = np.abs(folded - along)[:, None], np.abs(folded - across)[:, None]
    first, second = poly.tangents(planes[:, :3])
    turn, radius = 2 * np.pi * turn[:, None], np.sqrt(tilt)[:, None]
    directions = radius * (np.cos(turn) * first + np.sin(turn) * second) - np.sqrt(1 - radius**2) * planes[:, :3]
    return triangles[:, 0] + along * triangles[:, 1] + across * triangles[:, 2], directions


class _Surveyor:
    def __init__(self, tracer: Tracer, materials: Materials, share: float) -> None:
        probes, places = tracer.probes, tracer.probes.places
        self._tracer, self._materials, self._places = tracer, materials, places
        self._count, self._rows = places.probes, len(places.points) + places.probes
        self.probe = probe = probes.of_fragment[tracer.fragment]
        self._onward = probes.of_fragment[tracer.beyond]
        wall = materials.reflectance[:, 0] > 0
        # What a line's end is: a patch, a side of a door, or -1 for sky and whatever else swallows sound.
        self._column = np.where(tracer.side >= 0, self._count + tracer.side, np.where(wall, probe, -1))
        self._column[(tracer.side >= 0) & (tracer.border < 0)] = -1

        areas, ends = poly.areas(tracer.polygon), (tracer.beyond < 0) & (probe >= 0)
        own = np.flatnonzero(ends & wall)
        patch_area = np.maximum(sum_by(probe[own], areas[own], self._count), 1e-9)
        self._centers = sum_by(probe[own], poly.middles(tracer.polygon)[own] * areas[own, None], self._count)
        self._centers /= patch_area[:, None]
        usual = _LINES_TO_A_SQUARE / np.maximum(probes.spacing, np.cbrt(probes.volume) / 1.5) ** 2
        density = np.where(wall, np.maximum(usual, _LEAST_ON_A_PATCH / patch_area)[probe], usual[probe] / 2) * ends
        # Sound deep in a level has come through all the narrow places on its way, so their errors add up.
        sheltered = places.exposure[probes.borders.ends].min(axis=1) < 1
        need = np.where(probes.borders.between_spaces, 1, sheltered * np.minimum(probes.borders.area, 1) / 5)
        lines = np.clip(_LINES_ON_ALL_WAYS / max(need.sum(), 1), *_LINES_ON_A_WAY)
        least = np.maximum(need * lines, _LEAST_ON_A_BORDER) / probes.borders.area
        gate = np.flatnonzero(tracer.border >= 0)
        density[gate] = np.maximum(least[tracer.border[gate]] - 2 * usual[probe[gate]], density[gate])
        # Both faces of an open gate have one density, and lines start from only one of them.
        walls, gates = len(probes.air.walls), len(probes.air.gates)
        twins = walls + gates + np.flatnonzero(tracer.beyond[walls + gates :] >= 0)
        density[twins] = density[twins - gates]
        self.starts = density.copy()
        self.starts[twins] = 0
        more = share * max(1, _LEAST_IN_A_LEVEL / max((self.starts * areas).sum(), 1))
        self._density, self.starts = density * more, self.starts * more

        self._parts: list[tuple[Array, Array]] = []
        self._leaks = [np.zeros((0, 6))]
        self._totals, self._sky = np.zeros(self._rows), np.zeros((self._rows, 3))
        self._reflected, self._flights = np.zeros((self._count, 3)), np.zeros((3, self._count, 3))

    def measure(self, piece: Array, origins: Array, directions: Array) -> Steps[None]:
        """Follow lines from these pieces: into the piece's own fragment, and the other way too if it is open."""
        tracer, count = self._tracer, len(piece)
        two_way = np.flatnonzero(tracer.beyond[piece] >= 0)
        hits = yield from tracer.trace(
            np.append(tracer.fragment[piece], tracer.beyond[piece[two_way]]),
            join([origins, origins[two_way]]),
            join([directions, -directions[two_way]]),
        )
        last, ahead, first, behind = (
            hits.piece[:count],
            hits.distance[:count],
            piece.copy(),
            np.zeros(count, np.float32),
        )
        first[two_way], behind[two_way] = hits.piece[count:], -hits.distance[count:]
        ray, crossed, at = hits.crossings
        line, back = np.append(np.arange(count), two_way)[ray], ray >= count
        densities = self._density[first] + self._density[last] + sum_by(line, self._density[crossed], count)
        densities[two_way] += self._density[piece[two_way]]
        whole = (first >= 0) & (last >= 0) & (ahead - behind < 1e6)
        weight = np.where(whole, 1 / np.maximum(densities, 1e-30), 0).astype(np.float32)

        # The line, the rank along it, the distance and the probe of each stretch. Crossings come in order.
        lines, most = np.arange(count), len(ray) + 1
        marks = [
            (lines, np.full(count, -most - 1), behind, self.probe[first]),
            (lines, np.full(count, -most), behind, self.probe[first]),
            (line[back], -1 - np.flatnonzero(back), -at[back], self.probe[crossed[back]]),
            (two_way, 0 * two_way, np.zeros(len(two_way), np.float32), self.probe[piece[two_way]]),
            (line[~back], 1 + np.flatnonzero(~back), at[~back], self._onward[crossed[~back]]),
            (lines, np.full(count, most), ahead, self.probe[last]),
        ]
        line, rank, near, probe = (np.concatenate(column) for column in zip(*marks, strict=True))
        order = packed_keys(line, rank + most + 1).argsort()
        order = order[whole[line[order]]]
        line, probe, near = line[order], probe[order], near[order] - behind[line[order]]
        far, length = np.where(np.roll(run_heads(line), -1), near, np.roll(near, -1)), (ahead - behind)[line]
        one = self._ends(first, origins + directions * behind[:, None], directions)
        other = self._ends(last, origins + directions * ahead[:, None], -directions)
        self._look_back(_Stretches(line, probe, near, far), one, other, weight)
        yield 0.5
        self._look_back(
            _Stretches(line, probe, length - far, length - near)[np.arange(len(line))[::-1]], other, one, weight
        )

    def _ends(self, piece: Array, points: Array, inward: Array) -> _Ends:
        """A door's side is its glow, so it counts in full."""
        reflectance, back, passed = self._materials.surfaces(piece, points)
        reflectance[self._tracer.side[piece] >= 0] = 1
        return _Ends(piece, self._column[piece], points, inward, reflectance, back, passed)

    def _look_back(self, stretches: _Stretches, end: _Ends, other: _Ends, weight: Array) -> None:
        """Tell each stretch about the end that its line starts at."""
        line, probe, near, far = stretches.columns().values()
        exposure, heads = self._places.exposure[probe], run_heads(line)
        # The most exposed air so far on each line, found for all lines at once by stacking them.
        stacked = exposure + 2 * heads.cumsum(dtype=np.int64)
        open_air = np.maximum.accumulate((stacked >= np.maximum.accumulate(stacked)) * np.arange(len(line)))
        tails, facing = np.roll(heads, -1), other.column[line]
        rows = np.flatnonzero(np.where(tails, facing >= 0, far > near))
        since, most = far[open_air[rows]], exposure[open_air[rows]]
        line, probe, exposure, tails, facing = line[rows], probe[rows], exposure[rows], tails[rows], facing[rows]
        distance = (near[rows] + far[rows]) / 2
        amount = weight[line] * np.where(tails, 1, far[rows] - near[rows]).astype(np.float32)
        on_patch = tails & (facing < self._count)
        row = np.where(tails, facing + on_patch * len(self._places.points), probe)
        self._totals += np.bincount(row, amount, self._rows)
        patch = np.flatnonzero(on_patch)
        self._reflected += sum_by(facing[patch], other.reflectance[line[patch]] * amount[patch, None], self._count)

        hidden = _hidden(most, exposure)
        lit = np.flatnonzero(hidden * (exposure < 1))
        self._add_sky(row[lit], (amount * hidden)[lit, None] * np.exp(-AIR * (distance - since)[lit, None]))
        arriving, column = amount[:, None] * np.exp(-AIR.astype(np.float32) * distance[:, None]), end.column[line]
        share = arriving * take(end.reflectance, line)
        flight = patch[(column[patch] >= 0) & (column[patch] < self._count)]
        for power, moment in enumerate(self._flights):
            moment += sum_by(facing[flight], share[flight] * distance[flight, None] ** power, self._count)

        # A patch spreads what strikes it over its whole width, which carries sound further than the line did. Counting
        # each line by how much of the way between the two patches it really goes restores the true rate of diffusion.
        hop = flight[column[flight] != facing[flight]]
        apart = take(self._centers, facing[hop]) - take(self._centers, column[hop])
        gone = distance[hop] * poly.dot(take(end.inward, line[hop]), apart) / (poly.dot(apart, apart) + 1e-9)
        stays = share[hop] * (1 - gone.clip(0, 1))[:, None]
        share[hop] -= stays
        seen = np.flatnonzero(column >= 0)
        entries = [(row[seen], column[seen], share[seen], hidden[seen]), (row[hop], facing[hop], stays, hidden[hop])]

        if len(leak := np.flatnonzero(end.back[line] >= 0)):
            beyond, through = self.probe[end.back[line[leak]]], arriving[leak] * end.passed[line[leak]]
            more = np.maximum(_hidden(self._places.exposure[beyond], exposure[leak]), hidden[leak])
            self._add_sky(row[leak], through * (more - hidden[leak])[:, None])
            entries.append((row[leak], len(self._places.points) + beyond, through, more))
            self._leaks.append(
                np.column_stack([end.piece, end.back, weight * end.passed[:, 1], end.points])[end.back >= 0]
            )
        row, column, share, hidden = (np.concatenate(part) for part in zip(*entries, strict=True))
        self._parts.append(_summed(packed_keys(row, column), np.concatenate([share.T, share.T * (1 - hidden)])))

    def _add_sky(self, rows: Array, power: Array) -> None:
        self._sky += sum_by(rows, power, self._rows)

    def result(self) -> Steps[LineSurvey]:
        totals, views = np.maximum(self._totals, 1e-30), []
        limits = packed_keys(np.arange(0, self._rows + _ROWS_AT_ONCE, _ROWS_AT_ONCE), 0)
        for span in pairwise(limits):
            own = [_within(span, *part) for part in self._parts]
            keys, values = _summed(*(np.concatenate(part, axis=-1) for part in zip(*own, strict=True)))
            row, column = unpacked_pairs(keys)
            shares = (values / totals[row]).T.astype(np.float32)
            views.append(Views(row, column, shares[:, :3], shares[:, 3:]))
            yield span[0] / limits[-1]
        area = totals[len(self._places.points) :]
        free_path, squares = np.maximum(self._flights[1:] / np.maximum(self._flights[0], 1e-30), 1e-6)
        return LineSurvey(
            join(views),
            self._sky / totals[:, None],
            area,
            np.maximum(self._reflected / area[:, None], 1e-6),
            free_path,
            np.maximum(squares / free_path**2 - 1, 1e-3),
            np.concatenate(self._leaks),
        )


def _hidden(exposure: Array, own: Array) -> Array:
    """The share of a view that air of this exposure fills with weather, beyond what the viewer's own gives."""
    return np.where(own < 1, np.maximum(exposure - own, 0) / np.maximum(1 - own, 1e-9), 1).astype(np.float32)


def _within(span: tuple[int, int], keys: Array, values: Array) -> tuple[Array, Array]:
    some = slice(*keys.searchsorted(span))
    return keys[some], values[:, some]


def _summed(keys: Array, values: Array) -> tuple[Array, Array]:
    """The distinct keys in order, and the sum of each row of values for each."""
    keys, number = np.unique(keys, return_inverse=True)
    return keys, np.array([np.bincount(number, row, len(keys)) for row in values], np.float32)
