"""A binary glTF without animation, as Blender writes one: taken apart, added to, and put together again."""

from __future__ import annotations

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays.indexing import Array, owners_of, starts_of
from ..arrays.records import records
from ..arrays.table import take

Record = dict[str, Any]

_HEADER = struct.Struct("<4sII")
_CHUNK = struct.Struct("<I4s")
_COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
_VERTICES, _INDICES = 34962, 34963


@dataclass
class Glb:
    document: Record
    views: list[bytes]
    """The content of each of the document's buffer views."""

    @staticmethod
    def parse(content: bytes) -> Glb:
        length, _ = _CHUNK.unpack_from(content, _HEADER.size)
        start = _HEADER.size + _CHUNK.size
        document, buffer = json.loads(content[start : start + length]), start + length + _CHUNK.size
        spans = [(buffer + view.get("byteOffset", 0), view["byteLength"]) for view in document.get("bufferViews", ())]
        return Glb(document, [content[offset : offset + size] for offset, size in spans])

    def __bytes__(self) -> bytes:
        padded, offset = [_padded(view, b"\0") for view in self.views], 0
        for view, content, space in zip(self.all("bufferViews"), self.views, padded, strict=True):
            view.update(buffer=0, byteOffset=offset, byteLength=len(content))
            offset += len(space)
        self.document["buffers"] = [{"byteLength": offset}] if offset else []
        document = {key: value for key, value in self.document.items() if value != []}
        text = json.dumps(document, ensure_ascii=False, allow_nan=False, check_circular=False, separators=(",", ":"))
        chunks = {b"JSON": _padded(text.encode(), b" "), b"BIN\0": b"".join(padded)}
        body = b"".join(_CHUNK.pack(len(chunk), kind) + chunk for kind, chunk in chunks.items() if chunk)
        return _HEADER.pack(b"glTF", 2, _HEADER.size + len(body)) + body

    def all(self, name: str) -> list[Record]:
        return self.document.setdefault(name, [])

    @property
    def record(self) -> Record:
        """Our part of the file's own extras."""
        return self.document.setdefault("extras", {}).setdefault("level", {})

    def attach(self, name: str, content: bytes) -> None:
        """Add bytes that are no part of a mesh. The record lists their buffer view in ``views``, under this name."""
        self.views.append(content)
        (self.record.setdefault("views", {})[name],) = self.add("bufferViews", [{"name": name}])

    def add(self, name: str, added: list[Record]) -> range:
        """Append to one of the document's lists, and return the new indices."""
        items = self.all(name)
        items += added
        return range(len(items) - len(added), len(items))

    def read(self, index: int) -> Array:
        """An accessor's values, one row for each."""
        accessor = self.document["accessors"][index]
        content, width = self.views[accessor["bufferView"]], _WIDTHS[accessor["type"]]
        kind, offset = _COMPONENTS[accessor["componentType"]], accessor.get("byteOffset", 0)
        return np.frombuffer(content, kind, accessor["count"] * width, offset).reshape(-1, width)

    def split_mesh(self, mesh: Record, label: str) -> dict[int, list[Record]]:
        """The primitives of each part of a mesh, by the number that the part's vertices have in an attribute."""
        parts: dict[int, list[Record]] = {}
        for primitive in mesh["primitives"]:
            attributes = dict(primitive["attributes"])
            labels = self.read(attributes.pop(label)).ravel().astype(np.intp)
            triangles = self.read(primitive["indices"]).reshape(-1, 3)
            numbers, part, sizes = np.unique(labels, return_inverse=True, return_counts=True)
            order, owner = part.argsort(kind="stable"), part[triangles[:, 0]]
            within = np.empty(len(order), triangles.dtype)
            within[order] = np.arange(len(order)) - starts_of(sizes)[owners_of(sizes)]
            corners = within[take(triangles, owner.argsort(kind="stable"))].reshape(-1, 1)
            indices = self._add_runs(primitive["indices"], corners, 3 * np.bincount(owner), _INDICES)
            columns = {
                name: [*self._add_runs(index, take(self.read(index), order), sizes, _VERTICES)]
                for name, index in attributes.items()
            }
            for number, own, index in zip(numbers.tolist(), records(**columns), indices, strict=True):
                parts.setdefault(number, []).append({**primitive, "attributes": own, "indices": index})
        return parts

    def _add_runs(self, like: int, values: Array, counts: Array, target: int) -> range:
        """Add one accessor, of the same type as another, for each run of values."""
        model, starts, stride = self.document["accessors"][like], starts_of(counts), values[0].nbytes
        self.views.append(values.tobytes())
        (view,) = self.add(
            "bufferViews", [{"target": target} | ({"byteStride": stride} if target == _VERTICES else {})]
        )
        shared = {key: model[key] for key in ("componentType", "type", "normalized") if key in model}
        columns = {"byteOffset": starts * stride, "count": counts}
        if "min" in model:
            columns |= {"min": np.minimum.reduceat(values, starts), "max": np.maximum.reduceat(values, starts)}
        shared["bufferView"] = view
        return self.add("accessors", [shared | own for own in records(**columns)])

    def drop_unused(self) -> None:
        """Keep only the accessors that meshes use, and the buffer views that those, images and the record use."""
        primitives = [primitive for mesh in self.all("meshes") for primitive in mesh["primitives"]]
        attributes = [(each["attributes"], name) for each in primitives for name in each["attributes"]]
        self._keep("accessors", [*attributes, *[(each, "indices") for each in primitives]])
        users = [(user, "bufferView") for user in self.all("accessors") + self.all("images")]
        attached = self.record.get("views", {})
        kept = self._keep("bufferViews", [*users, *[(attached, name) for name in attached]])
        self.views = [self.views[index] for index in kept]

    def _keep(self, name: str, references: list[tuple[Record, str]]) -> dict[int, int]:
        numbers: dict[int, int] = {}
        for holder, key in references:
            holder[key] = numbers.setdefault(holder[key], len(numbers))
        items = self.all(name)
        items[:] = [items[index] for index in numbers]
        return numbers


def read_record(path: Path) -> Record:
    """The record of an exported level. It is empty if the file is missing, or is anything else."""
    try:
        with path.open("rb") as file:
            length, _ = _CHUNK.unpack_from(file.read(_HEADER.size + _CHUNK.size), _HEADER.size)
            return dict(json.loads(file.read(min(length, path.stat().st_size)))["extras"]["level"])
    except (OSError, ValueError, LookupError, TypeError, struct.error):
        return {}


def _padded(content: bytes, filler: bytes) -> bytes:
    return content + filler * (-len(content) % 4)
