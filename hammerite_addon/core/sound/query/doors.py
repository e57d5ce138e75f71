"""What doors pass, as they stand. The bake took each for a hole that swallows sound; here it comes out again."""

from functools import lru_cache

import numpy as np

from ...arrays.indexing import Array, matches, owners_of, sum_by
from ...geometry.polygons import norm
from ..baked import Couplings, Places, Sky
from ..bands import DOOR_TILT, power_of
from .places import entries

_LOW_BAND_SHARE = 0.94
"""Of a door's ``loss_db``, what the low band loses, so that the three together lose about all of it."""
_MOST_ROUNDS = 500
_SETTLED = 1e-8
_FADE = 24.0
"""In dB a metre: half of what a walk may take."""
_LEAST_FADED = 1e-4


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

    A door is lifted to within a fade of a louder one beside it, since a walk may go straight from one to the other.
    """
    own, passed = np.arange(len(striking)), gains.repeat(2, axis=0)
    power = np.maximum((striking + passed * striking[own ^ 1]) / 2, places.side_floor[:, None])
    side, other, faded = _sides_close_by(places)
    side, other, kept = (
        np.append(own, side),
        np.append(own ^ 1, other),
        np.concatenate([passed, faded[:, None].repeat(3, 1)]),
    )
    while ((offered := power[other] * kept) > power[side]).any():
        np.maximum.at(power, side, offered)
    return power


def faded_between(boxes: Array, others: Array) -> Array:
    """The share of the power that a fade leaves over the gap between each two boxes."""
    return power_of(
        -_FADE * norm(np.maximum(np.maximum(boxes[:, :3] - others[:, 3:], others[:, :3] - boxes[:, 3:]), 0))
    )


@lru_cache(2)  # for a level and its draft, since it does not change as doors move
def _sides_close_by(places: Places) -> tuple[Array, Array, Array]:
    """Each two sides that touch one probe, or two that are neighbours, and the fade between them."""
    side, link = entries(places.first, np.arange(places.probes, len(places.points)))
    probe = places.neighbour.take(link)
    row, link = entries(places.first, probe)
    onward = places.neighbour.take(link) < places.probes
    one, other = matches(np.append(probe, places.neighbour.take(link[onward])), probe)
    side, other = np.append(side, side.take(row[onward])).take(one), side.take(other)
    faded = faded_between(places.border_boxes.take(side // 2, axis=0), places.border_boxes.take(other // 2, axis=0))
    close = (side // 2 != other // 2) & (faded > _LEAST_FADED)
    return side[close], other[close], faded[close]
