"""Finding the rooms of a level that was built of walls, as air brushes.

One method serves solids and ordinary meshes:

1. ``air`` has the carve cut the air between solids into cells. Meshes are made coarse by ``decimation``, and ``slabs``
   cuts them out of those cells as thin solids;
2. ``backs`` drops the void behind meshes, and ``cracks`` closes the gaps that are too narrow to be meant;
3. ``openings`` finds where the air narrows, among the holes in walls' planes that ``holes`` measures;
4. ``merging`` gathers the pieces between openings into rooms, and ``roofs`` parts those that have sky;
5. ``rooms``, which runs these steps, drops the void and the insides of things, and ``leaks`` finds the way out;
6. each room's ``boundary`` becomes a brush: by ``tracing`` between solids, which fill it again, and by ``fitting``
   a few planes where there are meshes. ``surfaces`` welds the faces.
"""

from .air import SKY, WalledLevel
from .rooms import SMALLEST_ROOM, WIDEST_OPENING, Finding, FoundRoom, find_rooms

__all__ = ["SKY", "SMALLEST_ROOM", "WIDEST_OPENING", "Finding", "FoundRoom", "WalledLevel", "find_rooms"]
