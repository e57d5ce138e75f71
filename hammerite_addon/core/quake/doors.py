"""Which way an entity faces, and how a door opens."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array
from .maps import QuakeMap, numbers_in
from .parsing import Entity
from .roles import Role

_PITCHES = {-1: -90, -2: 90}
"""Two values of ``angle`` mean up and down."""
_USUAL_LIP, _USUAL_TURN = 8, 90
_STARTS_OPEN, _REVERSED = 1, 2


@dataclass(frozen=True)
class Motion:
    """From shut, as the map has it, to wide open. In metres and radians."""

    slide: tuple[float, ...]
    turn: float
    hinge: tuple[float, ...]
    starts_open: bool


def roll_pitch_yaw(entity: Entity) -> Array:
    """In radians, for an entity that faces its own +X."""
    angle = _number(entity, "angle", 0)
    heading = [_PITCHES[int(angle)], 0, 0] if angle in _PITCHES else [0, angle, 0]
    pitch, yaw, roll = numbers_in(entity.keys.get("angles", ""), 3) or heading
    return np.radians(np.fmod([roll, pitch, yaw], 360))


def motion_of(found: QuakeMap, number: int) -> Motion:
    """Of the entity with this number."""
    entity, solids = found.entities[number], found.solids[found.solids.entity == number]
    flags, corners = int(_number(entity, "spawnflags", 0)), solids[solids.role == Role.DOOR].vertices.values
    starts_open = bool(flags & _STARTS_OPEN) and entity.classname != "func_door_secret"
    if entity.classname == "func_door_rotating":
        # It turns about its origin brush, or else its origin.
        marker = solids[solids.role == Role.TOOL].vertices.values
        hinge = marker.mean(axis=0) if len(marker) else np.array(found.origin(entity) or corners.mean(axis=0))
        turn = np.radians(np.clip(_number(entity, "distance", _USUAL_TURN), -360, 360))
        return Motion((0, 0, 0), float(-turn if flags & _REVERSED else turn), tuple(hinge.tolist()), starts_open)
    _, pitch, yaw = roll_pitch_yaw(entity)
    way = np.array([np.cos(yaw) * np.cos(pitch), np.sin(yaw) * np.cos(pitch), -np.sin(pitch)]).round(9)
    # It slides by its own size, less the lip that stays in view.
    size = np.abs(way) @ np.ptp(corners, axis=0)
    distance = np.clip(size - _number(entity, "lip", _USUAL_LIP) / found.units_per_metre, -1000, 1000)
    return Motion(tuple((way * distance).tolist()), 0, (), starts_open)


def _number(entity: Entity, key: str, default: float) -> float:
    return (numbers_in(entity.keys.get(key, ""), 1) or [default])[0]
