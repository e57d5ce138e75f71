"""Finding the rooms of a level that was built of walls, as air brushes.

One method serves solids and ordinary meshes:

1. ``air`` has the carve cut the air between solids into cells, and ``slabs`` cuts meshes out of those as thin solids;
2. ``cracks`` closes the gaps that are too narrow to be meant;
3. ``openings`` finds where the air narrows, among the holes in walls' planes that ``holes`` measures;
4. ``merging`` gathers the pieces between openings into rooms, and ``roofs`` parts those that have sky;
5. ``rooms``, which runs these steps, drops the void and the insides of things, and ``leaks`` finds the way out;
6. ``surfaces`` makes each room's brush, by ``tracing`` its ``boundary``, with some ``leeway`` if that is rough.
"""

from .air import SKY, WalledLevel
from .rooms import SMALLEST_ROOM, WIDEST_OPENING, Finding, FoundRoom, find_rooms

__all__ = ["SKY", "SMALLEST_ROOM", "WIDEST_OPENING", "Finding", "FoundRoom", "WalledLevel", "find_rooms"]
