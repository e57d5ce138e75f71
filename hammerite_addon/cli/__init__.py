"""The command line, in Blender and from the pip package."""

from types import ModuleType


def modules() -> list[ModuleType]:
    """What this package registers, in order."""
    from . import in_blender

    return [in_blender]
