"""The islands that one carve works on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, find, flags, run_heads
from ..arrays.table import Ragged
from ..level.tables import Brushes, Keys
from .facets import Facets, Islands


@dataclass(frozen=True, eq=False)
class Operands:
    islands: Islands
    """The air's come first, in the order of their brushes' keys."""
    solid: Mask
    order: Array
    """For each island, its brush's."""

    @staticmethod
    def of(islands: Islands, chosen: Mask, brushes: Brushes) -> "Operands":
        rows = chosen.nonzero()[0]
        brush = find(brushes.key, islands.brush[rows])
        solid, order = brushes.solid[brush], brushes.order[brush]
        # Solids in an order of their own, so that neither names nor the order of creation change how cells are cut.
        sorting = np.lexsort((islands.brush[rows], brushes.digest[brush] * solid, -order * solid, solid))
        return Operands(islands[rows[sorting]], solid[sorting], order[sorting])

    @property
    def facets(self) -> Facets:
        return self.islands.facets.values

    @property
    def facet_islands(self) -> RowNumbers:
        return self.islands.facets.owners

    @cached_property
    def air(self) -> Ragged[RowNumbers]:
        """The islands of each air brush."""
        keys = self.islands.brush[~self.solid]
        return Ragged(np.arange(len(keys)), np.diff(run_heads(keys).nonzero()[0], append=len(keys)))

    def air_rows(self, keys: Keys) -> RowNumbers:
        return self.islands.brush[self.air.starts].searchsorted(keys)

    @cached_property
    def is_convex(self) -> Mask:
        """For each air brush, whether it is one convex island."""
        return (self.air.counts == 1) & self.islands.convex[self.air.starts]

    @cached_property
    def is_bare(self) -> Mask:
        """For each air brush, whether it has a face without a material."""
        island = self.facet_islands[self.facets.material == 0]
        return flags(self.air.owners[island[~self.solid[island]]], len(self.air))

    @cached_property
    def ranks(self) -> Array:
        """Of facets in one place, the lowest shows: those with a material first, and then in the islands' order.

        The facets of a sheet share a rank. Its remainder by the number of facets is the row of the first.
        """
        facets = self.facets
        first = facets.first_of_sheet
        return first + np.where(facets.material == 0, len(facets), 0)
