"""Reading a brush as it is in Object Mode, whatever mode it is in.

The other modes leave out some modifiers, such as Boolean, and Edit Mode shows one shape key instead of their mix. Such
a brush's mesh is read from a copy, which is there only for a moment.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

import bpy
from bpy.types import Context, Object

from ..kinds import BRUSH_KINDS, kind_of
from .watch import ignoring_changes


def _differs_by_mode(obj: Object) -> bool:
    if obj.type != "MESH" or kind_of(obj) not in BRUSH_KINDS:
        return False
    modifiers = [each for each in obj.modifiers if each.show_viewport]
    if obj.data.is_editmode:
        return obj.data.shape_keys is not None or not all(each.show_in_editmode for each in modifiers)
    return obj.mode != "OBJECT" and bool(modifiers)


@contextmanager
def stand_ins(context: Context, objects: Iterable[Object]) -> Iterator[dict[int, Object]]:
    """A copy in Object Mode for each of these that needs one, by the ``session_uid`` of its original."""
    active = context.view_layer.objects.active
    originals = list(filter(_differs_by_mode, objects)) if active and active.mode != "OBJECT" else []
    if not originals:
        yield {}
        return
    with ignoring_changes(context.view_layer), ExitStack() as remove:
        copies = {}
        for obj in originals:
            obj.update_from_editmode()
            mesh = obj.data.copy()
            remove.callback(bpy.data.meshes.remove, mesh)
            copy = copies[obj.session_uid] = obj.copy()
            remove.callback(bpy.data.objects.remove, copy)
            copy.data, copy.hide_viewport = mesh, False
            context.scene.collection.objects.link(copy)
        yield copies
