"""Seeing and hearing sound in the viewport."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import deferred, listen_panel, operators, overlay, panels

    return [deferred, operators, panels, listen_panel, overlay]
