"""From sources to levels at places, by way of the walls.

A patch's value is the level that a listener would hear if all walls were struck as hard as it is.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np

from ...arrays.indexing import Array, sum_by
from ...arrays.keys import packed_keys, unpacked_pairs
from ...steps import Steps, between
from ..baked import TILE, Places, first_of
from .fields import Field, Transfer, transferred
from .lines import LineSurvey
from .radiosity import factored


@dataclass(frozen=True, eq=False)
class Transport:
    survey: LineSurvey
    places: Places
    reflections: list[Transfer]
    """From what strikes each patch first, to all that strikes it."""
    gathering: list[Transfer]
    """From patches to places, whose rows follow theirs."""
    from_sides: tuple[Array, Array, Array]
    """The row of the views, the side that it sees, and the share."""

    @cached_property
    def returned(self) -> Array:
        """For each row of the views, the share of its sound that walls send back."""
        views = self.survey.views
        return sum_by(views.row, views.share * (views.column < self.places.probes)[:, None], len(self.survey.sky))

    @cached_property
    def delays(self) -> Array:
        """(3, patches): the metres that sound travels between reflections, adjusted so that it decays as it should.

        The moments take each flight to last a random, exponential time. Real flights vary less, which Kuttruff's
        correction of Eyring's formula allows for.
        """
        survey = self.survey
        kept = self.returned[len(self.places.points) :].clip(1e-3, 1 - 1e-6)
        return (survey.free_path * survey.variance * (1 - kept) / (1 - kept**survey.variance)).T.astype(np.float32)

    def levels(self, struck: Field, floor: float) -> Steps[Field]:
        """At the places, given what strikes each patch first."""
        probes, count = self.places.probes, len(self.places.points)
        sound = yield from transferred(struck, self.reflections + self.gathering, probes + count, floor)
        first = sound.rows.searchsorted(probes)
        return Field(sound.rows[first:] - probes, sound.power[:, first:])

    def reflected(self, struck: Field, floor: float) -> Steps[Field]:
        """All that strikes each patch."""
        return transferred(struck, self.reflections, self.places.probes, floor)

    def of_sides(self, sides: range, floor: float) -> Steps[tuple[Field, Field]]:
        """If each of these sides glowed with a power of one: all that each place would hear, and the direct part."""
        row, side, share = self.from_sides
        own, count = (side >= sides.start) & (side < sides.stop), len(self.places.points)
        seen, struck = (
            Field.of_entries(row[some] - first, side[some] - sides.start, share[some], len(sides))
            for some, first in ((own & (row < count), 0), (own & (row >= count), count))
        )
        return seen + (yield from self.levels(struck, floor)), seen

    def struck(self, tile: int) -> Field:
        """What strikes each patch from a sound at each place of a tile. It lights the walls that it would hear."""
        views = self.survey.views
        views = views[slice(*views.row.searchsorted([tile * TILE, min((tile + 1) * TILE, len(self.places.points))]))]
        views = views[views.column < self.places.probes]
        scale = 16 * np.pi / self.survey.area[views.column, None] / self.survey.reflectance[views.column]
        return Field.of_entries(views.column, views.row % TILE, views.share * scale, TILE)


def transport(survey: LineSurvey, places: Places, shares: Array) -> Steps[Transport]:
    """``shares`` has a row for each of the survey's views."""
    views, probes, count = survey.views, places.probes, len(places.points)
    heard = shares.any(axis=1)
    of_side = (views.column >= probes) & (views.column < count)
    sides = views.row[heard & of_side], views.column[heard & of_side] - probes, shares[heard & of_side]
    row, column, shares = (part[heard & ~of_side] for part in (views.row, views.column, shares))
    if (column >= count).any():
        keys, number = np.unique(packed_keys(row, column % count), return_inverse=True)
        (row, column), shares = unpacked_pairs(keys), sum_by(number, shares, len(keys)).astype(np.float32)
    split = row.searchsorted(count)
    yield 0.05
    gathering, first = [], first_of(row[:split] // TILE, -(-count // TILE))
    for tile, some in enumerate(starmap(slice, pairwise(first))):
        listeners = np.arange(tile * TILE, min((tile + 1) * TILE, count))
        seen = Field.of_entries(column[some], row[some] % TILE, shares[some], len(listeners))
        gathering.append(Transfer(probes + listeners, seen.rows, np.ascontiguousarray(seen.power.swapaxes(1, 2))))
    reflections = yield from between(0.1, 1, factored(row[split:] - count, column[split:], shares[split:], probes))
    return Transport(survey, places, reflections, gathering, sides)
