"""What the user has done with a tool so far, and what the tool makes of that."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays.indexing import Array

Pixel = Sequence[float]
"""In the window, as in events."""


class Stroke(NamedTuple):
    start: Pixel
    end: Pixel | None = None
    """None until the mouse has moved: for a click, or while hovering."""
    ctrl: bool = False
    shift: bool = False
    alt: bool = False
    typed: tuple[float | None, ...] = ()
    """In metres, for each of the proposal's lengths."""
    stage: Any = None
    """What the earlier strokes of the gesture have made."""
    ending: bool = False
    """Enter was pressed, with nothing typed."""

    @property
    def at(self) -> Pixel:
        return self.end or self.start

    def with_typed(self, lengths: Sequence[float] | Array) -> Array:
        """The mouse's lengths, with those typed in their place. Each keeps its direction, unless typed negative."""
        found = np.array(lengths, float)
        for field, typed in enumerate(self.typed[: len(found)]):
            if typed is not None:
                found[field] = typed if found[field] >= 0 else -typed
        return found


class Proposal(NamedTuple):
    """What a stroke would do. With neither settings nor a next stage it would do nothing, and the text may say why."""

    text: str = ""
    segments: Array | None = None
    """(n, 2, 3), in metres."""
    settings: dict[str, Any] | None = None
    """The operator's properties."""
    lengths: Sequence[tuple[str, float]] = ()
    """The label and the metres of each that is shown, and can be typed."""
    guides: Array | None = None
    """Fainter segments."""
    next_stage: Any = None
    """For a gesture that goes on: the ``stage`` of the next stroke."""
    hint: str = ""
    """For the status bar, in place of the tool's own."""
