"""Short-lived meshes and objects, which are all that Blender's exporter gets to see."""

import logging
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

import bpy
from bpy.types import ID, Collection, Context

from ...core.formats.glb import Glb, Record
from ...core.problems.errors import HammeriteError

Block = TypeVar("Block", bound=ID)


class StandIns:
    def __init__(self, undo: ExitStack) -> None:
        self._blocks: list[ID] = []
        undo.callback(bpy.data.batch_remove, self._blocks)

    def own(self, block: Block) -> Block:
        """Have it removed afterwards, whatever happens."""
        self._blocks.append(block)
        return block

    def export(self, context: Context, data: Iterable[ID | None]) -> tuple[Glb, dict[ID, Record]]:
        """Export meshes and lights. Return a file with no nodes or meshes, and the record that each became, if any."""
        collection = self.own(bpy.data.collections.new("Hammerite glTF"))
        blocks: dict[str, ID] = {}
        for block in dict.fromkeys(filter(None, data)):
            obj = self.own(bpy.data.objects.new(f"Hammerite glTF {len(blocks):06}", block))
            collection.objects.link(obj)
            blocks[obj.name] = block
        context.scene.collection.children.link(collection)
        glb = Glb.parse(_exported(context, collection))
        meshes, exported = glb.document.pop("meshes", []), {}
        for node in glb.document.pop("nodes", ()):
            if "mesh" in node:
                exported[blocks[node["name"]]] = meshes[node["mesh"]]
            elif "extensions" in node:
                exported[blocks[node["name"]]] = node["extensions"]
        return glb, exported


def _exported(context: Context, collection: Collection) -> bytes:
    if "gltf" not in dir(bpy.ops.export_scene):
        raise HammeriteError('Blender\'s own "glTF 2.0 format" add-on is disabled. Enable it in the preferences.')
    # The exporter needs a window, which a background script may lack. With an active object it would leave Edit Mode.
    window = context.window or context.window_manager.windows[0]
    override = context.temp_override(window=window, scene=context.scene, active_object=None)
    with tempfile.TemporaryDirectory() as folder, override, ExitStack() as undo:
        undo.callback(logging.disable, logging.root.manager.disable)
        logging.disable(logging.INFO)  # it logs two lines for each mesh
        path = Path(folder, "stand-ins.glb")
        try:
            bpy.ops.export_scene.gltf(
                filepath=str(path),
                export_format="GLB",
                collection=collection.name,
                use_active_scene=True,
                export_current_frame=True,
                export_attributes=True,
                export_lights=True,
                export_animations=False,
                export_morph=False,
                export_skins=False,
            )
        except RuntimeError as error:
            raise HammeriteError(f"Blender's glTF exporter failed: {error}") from error
        return path.read_bytes()
