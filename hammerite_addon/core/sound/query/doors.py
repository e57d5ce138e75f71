"""What doors pass, as they stand. The bake took each for a hole that swallows sound; here it comes out again."""

from weakref import WeakKeyDictionary

import numpy as np

from ...arrays.indexing import Array, owners_of, sum_by
from ...arrays.keys import packed_keys, unpacked_pairs
from ...geometry.polygons import norm
from ..baked import Couplings, Places, Sky
from ..bands import DOOR_TILT, power_of
from .places import entries

_LOW_BAND_SHARE = 0.94
"""Of a door's ``loss_db``, what the low band loses, so that the three together lose about all of it."""
_MOST_ROUNDS = 500
_SETTLED = 1e-8
CONE_DB = 30.0
"""How far the level may move from a door's within its reach. Over the least reach, that is four fifths of a fade."""
_RIM = 10 ** (-CONE_DB / 10)
_CLOSE_TO_SIDES = WeakKeyDictionary[Places, tuple[Array, Array, Array]]()
"""They do not change as doors move."""


def barrier_gains(places: Places, openness: Array, loss_db: Array) -> Array:
    """(barriers, 3) shares of the power. A door's gap passes everything, and its leaf covers the rest."""
    openness, loss_db = openness.clip(0, 1)[:, None], np.maximum(loss_db, 0)[:, None]
    passed = openness + (1 - openness) * power_of(-loss_db * _LOW_BAND_SHARE * DOOR_TILT)
    hung = places.door_layer >= 0
    layers = sum_by(places.door_layer[hung], (passed * places.door_share[:, None])[hung], len(places.layer_barrier))
    gains = np.ones((len(places.side_area) // 2, 3))
    np.multiply.at(gains, places.layer_barrier, np.minimum(layers, 1))
    return gains


def glows(places: Places, table: Sky | Couplings, passed: Array, first_glow: Array) -> Array:
    """(sides, 3): what comes out of each side, once sound has gone back and forth through all the doors.

    ``passed`` is the share of what strikes the opposite side that comes out of each.
    """
    own = slice(table.first[places.probes], None)
    facing = owners_of(np.diff(table.first[places.probes :])) ^ 1
    gain = (table.gain[own] * passed[facing]).ravel()
    target, source = ((3 * sides[:, None] + np.arange(3)).ravel() for sides in (facing, table.side[own]))
    total, wave = first_glow.ravel().copy(), first_glow.ravel()
    for _ in range(_MOST_ROUNDS):
        if (wave <= _SETTLED * total + 1e-20).all():
            break
        wave = np.bincount(target, gain * wave.take(source), len(total))
        total += wave
    return total.reshape(-1, 3)


def weather_at_places(places: Places, sky: Sky, gains: Array) -> Array:
    """(places, 3) shares of the weather's power. A side's is what strikes it."""
    probes, exposure, power = places.probes, places.exposure[:, None], sky.power
    if len(gains):
        own, opposite = exposure[probes:], probes + (np.arange(2 * len(gains)) ^ 1)
        open_air = np.maximum(exposure[opposite] - own, 0) / np.maximum(1 - own, 1e-9)
        gains = gains.repeat(2, axis=0)
        glow = glows(places, sky, gains * (1 - open_air), gains * (open_air + (1 - open_air) * power[opposite]))
        power = power + sum_by(owners_of(np.diff(sky.first)), sky.gain * glow.take(sky.side, axis=0), len(power))
    return np.where(exposure < 1, exposure + (1 - exposure) * np.minimum(power, 1), 1)


def weather_in_doors(places: Places, striking: Array, gains: Array) -> Array:
    """(sides, 3) shares of the weather's power for a listener at each side, who hears half of what strikes each.

    A door is lifted onto the cone of a louder one close by, so that its two sides agree though only one blends that.
    """
    own, passed = np.arange(len(striking)), gains.repeat(2, axis=0)
    power = np.maximum((striking + passed * striking[own ^ 1]) / 2, places.side_floor[:, None])
    side, place, faded = close_to_sides(places)
    other = place - places.probes
    rows = (other >= 0) & (other // 2 != side // 2)
    side, other = np.append(own, side[rows]), np.append(own ^ 1, other[rows])
    kept = np.concatenate([passed, faded[rows, None].repeat(3, axis=1)])
    while ((offered := power[other] * kept) > power[side]).any():
        np.maximum.at(power, side, offered)
    return power


def close_to_sides(places: Places) -> tuple[Array, Array, Array]:
    """Each side, a place that a listener in its door may blend, and the share of that place's power on its cone."""
    if places not in _CLOSE_TO_SIDES:
        _CLOSE_TO_SIDES[places] = _find_close(places)
    return _CLOSE_TO_SIDES[places]


def _find_close(places: Places) -> tuple[Array, Array, Array]:
    side = np.arange(len(places.side_area))
    place, found = places.probes + side, [(side[:0], side[:0], np.zeros(0))]
    known = packed_keys(side, place)
    while len(side):
        row, link = entries(places.first, place)
        side, place, border = side.take(row), places.neighbour.take(link), places.border.take(link)
        door, box = places.border_boxes.take(side // 2, axis=0), places.border_boxes.take(border, axis=0)
        gaps = norm(np.maximum(np.maximum(door[:, :3] - box[:, 3:], box[:, :3] - door[:, 3:]), 0))
        kept = (power_of(-CONE_DB * gaps / places.border_reach.take(border)) - _RIM) / (1 - _RIM)
        side, place = side[kept > 0], place[kept > 0]
        found.append((side, place, kept[kept > 0]))
        fresh = np.setdiff1d(packed_keys(side, place)[place < places.probes], known)
        known, (side, place) = np.append(known, fresh), unpacked_pairs(fresh)
    side, place, kept = (np.concatenate(column) for column in zip(*found, strict=True))
    return side, place, kept
