"""Plain brushes for the rooms of a level of meshes, however intricate those are.

1. ``walls`` samples each room's air where it meets the meshes, and ``patches`` finds the few planes that they lie on;
2. ``mouths`` outlines the openings, and samples those;
3. ``forest`` cuts each room's box along the planes, and ``brushes`` chooses the cells that are worth their faces;
4. ``gaps`` parts the brushes wherever they meet outside an opening, so that none leaks through a wall.
"""

from .brushes import fit_rooms

__all__ = ["fit_rooms"]
