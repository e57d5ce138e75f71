"""Plain brushes for the rooms of a level of meshes, however intricate those are.

1. ``spots`` finds where each room's air meets the meshes, and ``planes`` the few planes that their ``patches`` lie on.
   ``walls`` makes weighted ``samples`` of them;
2. ``mouths`` outlines the openings, and samples those too;
3. ``forest`` cuts each room's box along the planes, and ``brushes`` chooses the cells that are worth their faces;
4. ``gaps`` parts the brushes wherever they meet outside an opening, so that none leaks through a wall.
"""

from .brushes import fit_rooms

__all__ = ["fit_rooms"]
