"""From what a listener hears of a source to what the mixer does with it."""

from collections.abc import Sequence

import numpy as np

from ...arrays.indexing import Array, sum_by
from ...arrays.table import Table
from ...level.entities import Sound
from ..acoustics import Acoustics
from ..bands import power_of
from ..heard import Heard
from .head import ear_shares
from .hearing import Source, hear


class Cues(Table):
    """One source, with a row for each moment. A sound heard all round at 0 dB has a power of 1 in each ear and band."""

    power: Array
    """(moments, 2 ears, 3 bands, 4 colours), of all but the tail."""
    right: Array
    """From -1 to 1: how far to the right its arrivals are, on the whole."""
    tail: Array
    """(moments, 3 bands) power."""
    delay: Array
    """In seconds, or NaN where no way leads to the listener."""


def silence(moments: int) -> Cues:
    power, tail = np.zeros((moments, 2, 3, 4), np.float32), np.zeros((moments, 3), np.float32)
    return Cues(power, np.zeros(moments, np.float32), tail, np.full(moments, np.nan))


def hear_cues(acoustics: Acoustics | None, sources: Sequence[Source], ears: Array) -> list[Cues]:
    """Each source's cues for (moments, 4, 3) listeners: the position, then unit vectors to the right, ahead and up."""
    heard = zip(sources, hear(acoustics, sources, ears[:, 0]), strict=True)
    return [_cues_of(own, ears[:, 1:], isinstance(source, Sound)) for source, own in heard]


def _cues_of(heard: Sequence[Heard], heads: Array, point_sound: bool) -> Cues:
    """Arrivals add in power, so nothing jumps when one replaces another.

    What is heard all round of a point sound is its reverb. Weather is steady, so a tail would add nothing to it.
    """
    count = len(heard)
    owner = np.repeat(np.arange(count), [len(one.arrivals) for one in heard])
    arrivals = [(*way.bands_db, *way.direction, way.spread) for one in heard for way in one.arrivals]
    bands_db, directions, spread = np.split(np.reshape(arrivals, (-1, 7)), [3, 6], axis=1)
    bands, directions = power_of(bands_db), np.einsum("aij,aj->ai", heads[owner], directions) * (1 - spread)
    arriving = ear_shares(directions)[:, :, None] * bands[:, None, :, None]
    power = sum_by(owner, arriving.reshape(-1, 24), count).reshape(count, 2, 3, 4)
    all_round = power_of(np.array([one.all_round_db for one in heard]))
    if not point_sound:
        power[..., 0] += all_round[:, None]
    right = sum_by(owner, bands.sum(axis=1) * directions[:, 0], count) * 2 / power.sum(axis=(1, 2, 3)).clip(min=1e-30)
    delay = np.array([one.delay if point_sound else 0 for one in heard], float)
    return Cues(power, right, all_round * point_sound, delay)
