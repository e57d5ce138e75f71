"""The level as a binary glTF, in metres, with +Y up.

Blender's exporter takes milliseconds for each object, and knows nothing of unit scales or brushes. So it is given
each distinct mesh and light once, and the whole shell as one mesh. We split that by room, and write the nodes.
"""

from contextlib import ExitStack

from bpy.types import Context

from ...core.formats.glb import Glb
from ...core.io.garbage import without_garbage_collection
from ...core.level.graph import Graph
from ...core.level.shell import sealed_shell
from ...core.steps import Steps
from ..sync.watch import ignoring_changes
from .level import portal_nodes, room_nodes, shell_mesh
from .navigation import add_navigation, person_navmesh
from .nodes import add_groups, object_nodes
from .objects import read_objects
from .record import add_record
from .stand_ins import StandIns
from .wall_meshes import mark_walls


def level_gltf(context: Context, graph: Graph) -> Steps[Glb]:
    """The graph's rooms and portals, and the scene's other objects. The scene is left as it was."""
    yield 0
    ground = person_navmesh(context, graph)
    yield 0.4
    sealed = sealed_shell(graph.rooms)
    yield 0.55  # the rest is one step, since Blender must not draw or save the stand-ins
    context.evaluated_depsgraph_get()
    with without_garbage_collection():
        with ignoring_changes(context.view_layer), ExitStack() as undo:
            stand_ins = StandIns(undo)
            items = read_objects(context, stand_ins)  # first: a new mesh makes Blender go over the whole scene again
            mark_walls(context.scene, items, stand_ins)
            shell, lightmaps = shell_mesh(context, graph, sealed, stand_ins)
            glb, exported = stand_ins.export(context, [shell, *[item.data for item in items]])
            groups = {
                "Rooms": room_nodes(glb, graph, exported.pop(shell, None), lightmaps),
                "Portals": portal_nodes(glb, graph),
                "Objects": object_nodes(glb, context.scene, graph, items, exported),
            }
        add_groups(glb, context.scene.name, groups)
        add_record(glb, graph)
        add_navigation(glb, context.scene, ground)
        glb.drop_unused()
        return glb
