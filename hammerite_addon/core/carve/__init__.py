"""From brushes to a graph, doing again only what an edit has touched.

Each step is one module, and serves all the brushes that need it at once:

1. ``islands`` checks meshes and turns them into closed islands of facets;
2. ``blocks`` divides heavy air brushes, and ``bsp`` cuts each block, less its solids, into cells;
3. ``gathering`` joins a block's cells into parts, with their ``contacts`` and their ``boundary``;
4. ``rooms`` joins parts across the borders of blocks;
5. ``portals`` compares rooms with their ``neighbours``, for ``apertures``, ``overlaps`` and ``gaps``;
6. ``walls`` removes what lies in openings and inside other rooms.

``recarving`` runs the first three on the blocks that an edit has spoilt, and ``update`` runs it and the rest.
``sculpting`` finds where a heavy brush has changed. ``id_matching`` passes ids on, and ``tombstones`` keeps
those of what has gone.
"""

from .carving import CARVE_VERSION, Carving
from .update import carve, carving_steps, no_carving
from .validation import validate

__all__ = ["CARVE_VERSION", "Carving", "carve", "carving_steps", "no_carving", "validate"]
