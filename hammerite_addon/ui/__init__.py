"""Operators, panels, tools and overlays."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import export, graph, modelling, names, sound, tiles, views

    packages = (views, modelling, names, sound, tiles)
    return [graph, export, *[module for package in packages for module in package.modules()]]
