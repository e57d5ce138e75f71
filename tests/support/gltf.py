"""Reads a binary glTF as an engine would, with none of the exporter's code."""

import json
import struct
from pathlib import Path

import numpy as np


class Gltf:
    def __init__(self, path):
        content = Path(path).read_bytes()
        (length,) = struct.unpack_from("<I", content, 12)
        self.text = content[20 : 20 + length].decode()
        self.document, self.buffer = json.loads(self.text), content[28 + length :]
        self.nodes = []
        self._walk(self.document["scenes"][self.document["scene"]].get("nodes", []), None, np.eye(4))

    def _walk(self, indices, parent, above):
        for index in indices:
            node = self.document["nodes"][index]
            *axis, w = node.get("rotation", (0, 0, 0, 1))
            skew = np.cross(np.eye(3), axis)
            local = np.eye(4)
            local[:3, :3] = (np.eye(3) + 2 * w * skew + 2 * skew @ skew) * node.get("scale", 1)
            local[:3, 3] = node.get("translation", 0)
            node.update(parent=parent, world=above @ local, extras=node.get("extras", {}))
            self.nodes.append(node)
            self._walk(node.get("children", []), node, node["world"])

    def of_kind(self, *kinds):
        return [node for node in self.nodes if node["extras"].get("kind") in kinds]

    def named(self, name):
        (node,) = [node for node in self.nodes if node["name"] == name]
        return node

    def values(self, index):
        accessor = self.document["accessors"][index]
        start = self.document["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get(
            "byteOffset", 0
        )
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        return np.frombuffer(self.buffer, kind, accessor["count"] * width, start).reshape(-1, width)

    def primitives(self, node):
        return self.document["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []

    def corners(self, node, attribute):
        """An attribute at each corner of each triangle."""
        primitives = self.primitives(node)
        columns = [self.values(each["attributes"][attribute])[self.values(each["indices"])] for each in primitives]
        return np.concatenate([column.reshape(-1, 3, column.shape[-1]) for column in columns]).astype(float)

    def triangles(self, node):
        """(triangles, 3, 3) in the world."""
        return self.corners(node, "POSITION") @ node["world"][:3, :3].T + node["world"][:3, 3]

    def materials(self, node):
        materials = self.document.get("materials")
        return {materials[each["material"]]["name"] if "material" in each else None for each in self.primitives(node)}

    def light(self, node):
        lights = self.document["extensions"]["KHR_lights_punctual"]["lights"]
        return lights[node["extensions"]["KHR_lights_punctual"]["light"]]


def y_up(vectors):
    return np.asarray(vectors, float) @ np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


def bounds(triangles):
    return np.array([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))])
