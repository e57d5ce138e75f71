"""Telling the brushes that are as Find Rooms left them from those that the user has made their own."""

import json
from collections.abc import Mapping
from hashlib import blake2b

import numpy as np
from bpy.types import Object

from ...core.arrays.indexing import Array
from ...core.level.brush import Brush
from ..kinds import kind_of

_SAME_MOVE = 0.005


def is_found(obj: Object) -> bool:
    return kind_of(obj) == "AIR" and bool(obj.hammerite.found.search)


def mark_as_found(obj: Object, brush: Brush, search: str) -> None:
    found = obj.hammerite.found
    found.search, found.shape, found.place = search, _shape(brush, brush.matrix), json.dumps(brush.matrix.tolist())


def as_found(rooms: Mapping[int, tuple[Object, Brush]], may_move: bool) -> dict[int, Object]:
    """The rooms that nobody has remodelled, painted or moved. If they may, several can have moved as one."""
    moves = {}
    for key, (obj, brush) in rooms.items():
        found = obj.hammerite.found
        place = np.array(json.loads(found.place)) if found.place else brush.matrix
        if obj.is_editable and not obj.modifiers and found.shape == _shape(brush, place):
            moves[key] = (brush.matrix @ np.linalg.inv(place)).ravel()
    rows = np.reshape([*moves.values()], (-1, 16))

    def is_with_its_level(move: Array) -> bool:
        alike = (np.abs(rows - move).max(axis=1) < _SAME_MOVE).sum()
        return np.allclose(move, np.eye(4).ravel(), atol=5e-4) or (may_move and 2 * alike >= len(rooms) and alike > 1)

    return {key: rooms[key][0] for key, move in moves.items() if is_with_its_level(move)}


def _shape(brush: Brush, place: Array) -> str:
    mesh = brush.mesh
    arrays = (mesh.vertices, mesh.corners, mesh.face_slots, np.round(place * 1000).astype(np.int64))
    return blake2b(b"".join(array.tobytes() for array in arrays), digest_size=8).hexdigest()
