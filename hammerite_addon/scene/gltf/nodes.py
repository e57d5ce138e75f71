"""Nodes for the scene's props, lights and entities."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from math import dist, isfinite, pi

import numpy as np
from bpy.types import ID, Light, Mesh, Object, Scene
from mathutils import Matrix, Quaternion, Vector

from ...core.arrays.records import records
from ...core.formats.glb import Glb, Record
from ...core.formats.graph.writing import entity_records
from ...core.io.numbers import directions, positions, rounded
from ...core.level.doors import hang_doors
from ...core.level.graph import Graph
from ..doors.leaves import is_leaf, leaf_of
from ..meshes import read_positions
from ..sound.entities import entities_of
from ..sync.reader import Placed
from ..units import metres_per_unit
from .objects import Item, without_shear
from .sounds import game_file

COLLIDES = "-col"
"""Godot gives a mesh whose name ends so a static body."""
_Y_UP = Matrix([[round(number) for number in row] for row in Matrix.Rotation(-pi / 2, 4, "X")])
_Z_UP = _Y_UP.transposed()
_ENTITY_LISTS = {"DOOR": "doors", "WEATHER": "weather", "SOUND": "sounds"}


def xyzw(rotation: Quaternion) -> list[float]:
    w, x, y, z = rotation.normalized()
    return [round(x, 7), round(y, 7), round(z, 7), round(w, 7)]


def add_groups(glb: Glb, scene_name: str, groups: dict[str, Sequence[int]]) -> None:
    roots = glb.add("nodes", [{"name": name, "children": [*nodes]} for name, nodes in groups.items() if nodes])
    glb.document["scenes"] = [{"name": scene_name} | ({"nodes": [*roots]} if roots else {})]


def object_nodes(glb: Glb, scene: Scene, graph: Graph, items: list[Item], exported: dict[ID, Record]) -> list[int]:
    """Add a node for each item. Return those with no parent."""
    _scale_lights(glb, metres_per_unit(scene))
    extras = _extras(scene, graph, items)
    nodes = {item: {"name": item.source.name, "extras": extras[item]} for item in items}
    meshes: dict[ID, int] = {}
    roots = []
    for item, index in zip(items, glb.add("nodes", [*nodes.values()]), strict=True):
        node, matrix = nodes[item], _in_gltf(item)
        local = _relative(matrix, item.parent)
        if item.parent and item.parent.source == item.source.parent and is_leaf(item.source):
            local = _shut_leaf(item, extras[item], metres_per_unit(scene))
        if item.parent and local:
            nodes[item.parent].setdefault("children", []).append(index)
        else:
            roots.append(index)
        position, rotation, scale = (local or matrix).decompose()
        node.update(translation=[*position], rotation=xyzw(rotation), scale=[*scale])
        if item.data in exported and isinstance(item.data, Light):
            node["extensions"] = exported[item.data]
        elif item.data in exported:
            if item.data not in meshes:
                (meshes[item.data],) = glb.add("meshes", [exported[item.data] | {"name": item.data_name}])
            node["mesh"] = meshes[item.data]
            if item.is_wall:
                node["name"] += COLLIDES
                extras[item] |= {"collision": True} | ({"lightmap": item.lightmap} if item.lightmap else {})
    return roots


def _in_gltf(item: Item) -> Matrix:
    """The exporter turns meshes to Y up, but a light shines along -Z in both."""
    return _Y_UP @ item.matrix if isinstance(item.data, Light) else _Y_UP @ item.matrix @ _Z_UP


def _relative(matrix: Matrix, parent: Item | None) -> Matrix | None:
    """The matrix within the parent, if a node can hold that."""
    if parent is None or not parent.matrix.determinant():
        return None
    local = _in_gltf(parent).inverted_safe() @ matrix
    return local if without_shear(local) is local else None


def _shut_leaf(item: Item, extras: Record, scale: float) -> Matrix:
    """Note how a leaf moves, and return its matrix within its door when that is shut."""
    leaf = leaf_of(item.source)
    slide = positions(np.array(leaf.slide) * scale, "Y").tolist()
    extras |= {"kind": "leaf", "turn": rounded(leaf.turn).item(), "slide": slide}
    leaf.shut.translation *= scale
    return _Y_UP @ leaf.shut @ _Z_UP


def _scale_lights(glb: Glb, scale: float) -> None:
    """Blender's renderers ignore the unit scale, so a lamp lights its room alike only if it shrinks with the room."""
    for light in glb.document.get("extensions", {}).get("KHR_lights_punctual", {}).get("lights", ()):
        if light["type"] != "directional":
            light["intensity"] = light.get("intensity", 1) * scale**2
        if "range" in light:
            light["range"] *= scale


def _extras(scene: Scene, graph: Graph, items: list[Item]) -> dict[Item, Record]:
    custom, extras = cache(_custom_properties), {}
    for item, room in zip(items, _rooms(graph, items), strict=True):
        kind = item.kind.lower() if item.kind != "NONE" else "light" if isinstance(item.data, Light) else "prop"
        extras[item] = {"kind": kind, "name": item.source.name, "room": room or None}
        if custom(item.source):
            extras[item]["properties"] = custom(item.source)
    entities = sorted((item for item in items if item.kind != "NONE"), key=lambda item: item.source.name)
    placed = [Placed(item.source.name, item.source, np.array(item.matrix)) for item in entities]
    settings = entity_records(replace(graph, entities=entities_of(scene, placed)), "Y")
    for kind, key in _ENTITY_LISTS.items():
        for item, record in zip([item for item in entities if item.kind == kind], settings[key], strict=True):
            extras[item] |= record
            if "sound_file" in record:
                extras[item]["game_file"] = game_file(record["sound_file"])
    _add_door_places(graph, [item for item in entities if item.kind == "DOOR"], extras)
    return extras


def _add_door_places(graph: Graph, items: list[Item], extras: dict[Item, Record]) -> None:
    """Each door's row among the graph's, by which the bake knows it, and the rectangle that it shuts."""
    doors, leaves, rows = graph.entities.doors, hang_doors(graph), defaultdict(list)
    for row, door in enumerate(doors):
        rows[door.name].append(row)  # instances share a name
    boxes = records(center=positions(leaves.center, "Y"), axes=directions(leaves.axes, "Y"), size=rounded(leaves.size))
    for item in items:
        if gaps := {row: dist(doors[row].position, item.matrix.translation) for row in rows[item.source.name]}:
            row = min(gaps, key=gaps.__getitem__)
            extras[item] |= {"row": row} | ({"box": boxes[row]} if leaves.opening[row] >= 0 else {})


def _rooms(graph: Graph, items: list[Item]) -> list[int]:
    """The room at the middle of each item, or failing that at its origin, which is often just within a wall."""

    @cache
    def middle(data: ID | None) -> Vector:
        points = read_positions(data) if isinstance(data, Mesh) else ()
        return Vector((np.min(points, axis=0) + np.max(points, axis=0)) / 2 if len(points) else (0, 0, 0))

    points = [[item.matrix @ middle(item.data), item.matrix.translation] for item in items]
    at_middle, at_origin = graph.rooms_at(np.array(points)).reshape(-1, 2).T
    return [*np.where(at_middle, at_middle, at_origin).tolist()]


def _custom_properties(obj: Object) -> Record:
    """The user's own numbers, texts and lists of them. Add-ons keep their settings in groups, which are left out."""

    def is_plain(value: object) -> bool:
        if isinstance(value, list):
            return all(map(is_plain, value))
        return isinstance(value, str | int) or (isinstance(value, float) and isfinite(value))

    values = {key: value.to_list() if hasattr(value, "to_list") else value for key, value in obj.items()}
    return {key: value for key, value in values.items() if key not in obj.bl_rna.properties and is_plain(value)}
