"""How a head tells directions apart: by level and time between the ears, and by the colour that the pinnae give."""

import numpy as np

from ...arrays.indexing import Array
from ..bands import SPEED_OF_SOUND
from .spectra import BANDS, HERTZ

_RADIUS = 0.0875
_WIDEST_PAN = 0.9
"""The far ear always hears a little."""


def _peak(hertz: float, octaves: float) -> Array:
    return np.exp(-((np.log2(np.maximum(HERTZ, 1) / hertz) / octaves) ** 2))


# After Blauert's directional bands: 1 kHz and 12 kHz say behind, 4 kHz in front, and 8 kHz above.
_COLOURS_DB = np.stack(
    [
        np.zeros_like(HERTZ),
        3 * _peak(1100, 0.5) - 7 * _peak(4000, 0.7) + 3 * _peak(12_000, 0.3),
        7 * _peak(8000, 0.3),
        -9 * _peak(6500, 0.25),
    ]
)
_COLOURED = BANDS[:, None] * 10 ** (_COLOURS_DB / 10)
_PINK = 1 / np.maximum(HERTZ, 50)
_FILTERS = (_COLOURED * ((BANDS @ _PINK)[:, None] / (_COLOURED @ _PINK))[..., None]).reshape(-1, len(HERTZ))
"""Each band in each colour, scaled so that a colour leaves the band's level of pink noise alone."""


def ear_shares(directions: Array) -> Array:
    """(n, 2 ears, 4 colours) shares of the power, which add up to 1 in the mean ear. The colours are plain, behind,
    above and below.

    Directions are to the right, ahead and up. One that is shorter than a unit is spread, and zero is all round.
    """
    right, ahead, up = directions.T
    coloured = np.stack([-ahead, up, -up], axis=1).clip(min=0) ** 2
    colours = np.column_stack([(1 - coloured.sum(axis=1)).clip(min=0), coloured])
    return (1 + _WIDEST_PAN * np.outer(right, (-1, 1)))[..., None] * colours[:, None]


def ear_filters(power: Array, right: Array) -> Array:
    """(n, 2 ears, frequencies) gains, from (n, 2 ears, 3 bands, 4 colours) powers and how far right each sound is."""
    sine = right.clip(-1, 1)
    lead = _RADIUS / SPEED_OF_SOUND * (np.arcsin(sine) + sine)  # Woodworth's formula for a round head
    phase = np.pi * np.outer(lead, HERTZ)
    shift = np.cos(phase) + 1j * np.sin(phase)
    return np.sqrt(power.reshape(len(power), 2, -1) @ _FILTERS) * np.stack([shift.conj(), shift], axis=1)
