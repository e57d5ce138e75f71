"""From brushes to a graph, doing again only what an edit has touched.

Each step is one module, and serves all the brushes that need it at once:

1. ``islands`` checks meshes and turns them into closed islands of facets;
2. ``hollow`` cuts each air brush, less its solids, into cells;
3. ``rooms`` gathers cells into rooms, and ``paint`` gives their boundaries materials;
4. ``apertures``, ``overlaps`` and ``gaps`` compare rooms with their neighbours;
5. ``walls`` removes what lies in openings and inside other rooms.

``id_matching`` passes ids on, ``tombstones`` keeps those that may return, and ``update`` runs the steps
on what has changed.
"""

from .update import Carving, carve, carving_steps

__all__ = ["Carving", "carve", "carving_steps"]
