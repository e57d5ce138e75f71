"""The three frequency bands, and levels in them. Bands are the last axis of an array."""

import numpy as np

from ..arrays.indexing import Array

EDGES_HZ = (800.0, 8000.0)
SPEED_OF_SOUND = 343.0
SILENCE_DB = -120.0
"""Nothing is reported as further below its volume than this."""
SIXTY_DB = np.log(1e6)
AIR = 2 * np.array([0.0002, 0.0017, 0.0182])
"""Air passes ``exp(-AIR * metres)`` of the power: twice Steam Audio's figures, which are for amplitude."""
WAVELENGTHS = SPEED_OF_SOUND / np.array([400.0, 2500.0, 15000.0])
NEAREST = 0.6
"""A point sound gets no louder within this many metres."""
DOOR_TILT = np.array([1.0, 1.12, 1.4])
"""The dB that each band loses at a door for each dB that the low band loses."""
_STEEPEST_SHADOW = 20.0
"""In dB for each metre of detour. A sharper edge would be heard as a step."""


def decibels(power: Array) -> Array:
    return 10 * np.log10(np.maximum(power, 10 ** (SILENCE_DB / 10)))


def power_of(levels_db: Array) -> Array:
    return 10 ** (levels_db / 10)


def level_db(bands_db: Array) -> Array:
    """The power mean of the bands. Three equal bands give exactly their own level."""
    top = np.maximum.reduce(bands_db, axis=-1, keepdims=True)
    return top[..., 0] + 10 * np.log10(power_of(bands_db - top).sum(axis=-1) / 3)


def diffracted(detour: Array) -> Array:
    """Maekawa's barrier curve by band, from the Fresnel number, but passing everything where there is no detour."""
    detour = detour[..., None]
    return np.maximum(1 / (1 + 20 * 2 * detour / WAVELENGTHS), power_of(-_STEEPEST_SHADOW * detour))


def shading_detour(detour: Array) -> Array:
    """The detour at which the soft edge of ``diffracted`` takes as much of the power as Maekawa's curve does."""
    return -10 * np.log10(sum(1 / (3 + 20 * 2 * detour / length) for length in WAVELENGTHS) / 3) / _STEEPEST_SHADOW
