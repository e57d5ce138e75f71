"""Tools that make and shape brushes."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import adding, brushes, clip, fixes, opening, panel, selecting, snap, texture

    return [adding, brushes, fixes, opening, clip, snap, texture, selecting, panel]
