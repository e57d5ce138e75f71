"""Operators, panels, tools and overlays."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import export, graph, modelling, names, sound, tiles, views

    return [graph, export, *views.modules(), *modelling.modules(), *names.modules(), *sound.modules(), *tiles.modules()]
