"""From sources to levels at places, by way of the walls.

A patch's value is the level that a listener would hear if all walls were struck as hard as it is.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays.indexing import Array, sum_by
from ...arrays.keys import packed_keys, unpacked_pairs
from ...steps import Steps, between
from ..baked import TILE, Places
from .lines import LineSurvey
from .radiosity import Gathering, Radiosity


@dataclass(frozen=True, eq=False)
class Transport:
    survey: LineSurvey
    places: Places
    radiosity: Radiosity
    gathering: Gathering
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
        kept = self.returned[len(self.places.points) :].T.clip(1e-3, 1 - 1e-6)
        return (survey.free_path * survey.variance * (1 - kept) / (1 - kept**survey.variance)).astype(np.float32)

    def levels(self, sound: Array, floor: float) -> Steps[Array]:
        """(3, places, sources), given what strikes each patch first."""
        loud = yield from between(0, 0.6, self.radiosity.solve(sound, floor))
        return (yield from between(0.6, 1, self.gathering.gather(sound, loud)))

    def of_sides(self, sides: range, floor: float) -> Steps[tuple[Array, Array]]:
        """If each of these sides glowed with a power of one: all that each place would hear, and the direct part."""
        row, side, share = self.from_sides
        own, count = (side >= sides.start) & (side < sides.stop), len(self.places.points)
        first = np.zeros((3, count + self.places.probes, len(sides)), np.float32)
        first[:, row[own], side[own] - sides.start] = share[own].T
        return first[:, :count] + (yield from self.levels(first[:, count:], floor)), first[:, :count]

    def struck(self, tile: int) -> Array:
        """What strikes each patch from a sound at each place of a tile. It lights the walls that it would hear."""
        views, count = self.survey.views, self.places.probes
        views = views[slice(*views.row.searchsorted([tile * TILE, min((tile + 1) * TILE, len(self.places.points))]))]
        views = views[views.column < count]
        sound = np.zeros((3, count, TILE), np.float32)
        scale = 16 * np.pi / self.survey.area[views.column, None] / self.survey.reflectance[views.column]
        sound[:, views.column, views.row % TILE] = (views.share * scale).T
        return sound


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
    gathering = Gathering(row[:split], column[:split], shares[:split], count)
    radiosity = yield from between(
        0.1, 1, Radiosity(probes).factor(row[split:] - count, column[split:], shares[split:])
    )
    return Transport(survey, places, radiosity, gathering, sides)
