"""Linked objects and collections that could not be found. Whether they held brushes cannot be known."""

import bpy
import numpy as np

from ...core.problems.diagnostics import Diagnostic
from ..meshes import read_column


def missing_data() -> tuple[Diagnostic, ...]:
    """An error for each that is in use."""
    if not bpy.data.libraries:
        return ()
    blocks = [each for each in bpy.data.collections if each.is_missing and each.users]
    for index in np.flatnonzero(read_column(bpy.data.objects, "is_missing", bool)).tolist():
        if bpy.data.objects[index].users_collection:
            blocks.append(bpy.data.objects[index])
    return tuple(_error(block.name, block.library.filepath) for block in blocks)


def _error(name: str, library: str) -> Diagnostic:
    message = f'"{name}" is linked from "{library}", and is missing. Relocate the library, or delete what is linked.'
    return Diagnostic("error", "missing-library", message, (name,), (0, 0, 0))
