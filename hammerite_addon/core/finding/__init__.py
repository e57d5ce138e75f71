"""Finding the rooms of a level that was built of walls, as air brushes.

One method serves solids and ordinary meshes:

1. ``slabs`` wraps meshes in thin convex solids, and ``air`` has the carve cut the air between all solids into cells;
2. ``cracks`` closes the gaps that are too narrow to be meant;
3. ``openings`` finds where the air narrows, among the holes in walls' planes that ``sections`` measures;
4. ``merging`` gathers the pieces between openings into rooms, and ``roofs`` parts those that have sky;
5. ``rooms``, which runs these steps, drops the void and the insides of things, and ``leaks`` finds the way out;
6. ``shapes`` fits a brush to each room, and ``surfaces`` makes meshes of them.
"""

from .air import SKY, Level
from .rooms import SMALLEST_ROOM, WIDEST_OPENING, Finding, FoundRoom, find_rooms

__all__ = ["SKY", "SMALLEST_ROOM", "WIDEST_OPENING", "Finding", "FoundRoom", "Level", "find_rooms"]
