"""Small scenes in the open Blender, and what their graphs say."""

import bpy
import numpy as np

from hammerite_addon.scene.storage.builds import current_graph
from hammerite_addon.scene.storage.chunk_meshes import SHELL, SKY, UNLIT
from support.brushes import add_box


def add_hall_and_porch(collection=None):
    hall = add_box("Hall", (0, 0, 0), (4, 4, 3), collection=collection)
    return hall, add_box("Porch", (4, 1, 0), (6, 2, 2), collection=collection)


def add_instance(collection, location, within=None):
    instancer = bpy.data.objects.new("Instance", None)
    instancer.instance_type, instancer.instance_collection, instancer.location = "COLLECTION", collection, location
    (within or bpy.context.scene.collection).objects.link(instancer)
    return instancer


def new_collection(name, linked=True):
    collection = bpy.data.collections.new(name)
    if linked:
        bpy.context.scene.collection.children.link(collection)
    return collection


def add_scatter(host, source, count, apart=5):
    """Geometry Nodes that put the source out along X."""
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    kinds = ("GeometryNodeMeshLine", "GeometryNodeObjectInfo", "GeometryNodeInstanceOnPoints", "NodeGroupOutput")
    line, info, scatter, output = map(tree.nodes.new, kinds)
    line.inputs["Count"].default_value, line.inputs["Offset"].default_value = count, (apart, 0, 0)
    info.inputs["Object"].default_value, info.inputs["As Instance"].default_value = source, True
    tree.links.new(line.outputs[0], scatter.inputs["Points"])
    tree.links.new(info.outputs["Geometry"], scatter.inputs["Instance"])
    tree.links.new(scatter.outputs[0], output.inputs[0])
    host.modifiers.new("Scatter", "NODES").node_group = tree
    return line.inputs["Count"]


def select_only(*objects):
    """The last becomes the active object."""
    bpy.context.view_layer.update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[-1] if objects else None


def graph():
    return current_graph(bpy.context.scene)


def rebuilt():
    assert bpy.ops.hammerite.rebuild_audio_graph() == {"FINISHED"}
    return graph()


def shell_objects(scene):
    return [part.object for part in scene.hammerite.parts if part.object and part.role in (SHELL, UNLIT, SKY)]


def shell_area():
    shown = [obj for obj in shell_objects(bpy.context.scene) if obj.visible_get()]
    return round(sum(face.area for obj in shown for face in obj.data.polygons), 3)


def volumes(graph):
    return sorted(graph.rooms.volume.round(3).tolist())


def room_ids(graph):
    return dict(zip(graph.room_brushes.name, graph.rooms.id.tolist(), strict=True))


def name_at(point, name):
    portals = rebuilt().portals
    nearest = portals.id[np.linalg.norm(portals.center - point, axis=1).argmin()]
    bpy.ops.hammerite.name_portal(portal=int(nearest), name=name)


def names(graph):
    """Each name, and where its opening is."""
    centers = graph.portals.center.round(3).tolist()
    return {name: tuple(center) for name, center in zip(graph.portals.name, centers, strict=True) if name}


def save(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


def reopen(path):
    bpy.ops.wm.open_mainfile(filepath=str(save(path)))
