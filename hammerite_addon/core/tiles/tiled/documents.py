"""Tiled's files as dictionaries. XML is given the layout of Tiled's JSON, so that one reader serves both."""

import json
import math
import os
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...problems.errors import HammeriteError
from ..limits import FURTHEST_CELL, MOST_FILE_BYTES
from .other_editors import refuse_by_keys, refuse_by_suffix

Document = dict[str, Any]

_JSON_SUFFIXES = (".json", ".tmj", ".tsj", ".tj", ".world", ".tiled-project")


class Files:
    """Loads a map and the files that it links to, which share one limit on size."""

    def __init__(self) -> None:
        self._bytes = 0
        self._loaded: dict[str, Document] = {}

    @staticmethod
    def exists(path: Path) -> bool:
        return os.path.isfile(path)  # noqa: PTH113, because Path.is_file fails on a name that is too long

    def load(self, path: Path) -> Document:
        """Once each, though hundreds of templates may link to one tileset."""
        if (key := os.path.normpath(path)) not in self._loaded:
            self._loaded[key] = self._read(path)
        return self._loaded[key]

    def _read(self, path: Path) -> Document:
        refuse_by_suffix(path)
        try:
            if not self.exists(path):
                raise HammeriteError("there is no such file")
            self._bytes += path.stat().st_size
            if self._bytes > MOST_FILE_BYTES:
                raise HammeriteError(f"the map and its tilesets are over the limit of {MOST_FILE_BYTES >> 20} MB")
            data = path.read_bytes()
        except OSError as error:
            raise HammeriteError(f"it cannot be read ({error.strerror})") from error
        is_json = path.suffix.lower() in _JSON_SUFFIXES
        try:
            document = json.loads(data) if is_json else _from_xml(ElementTree.fromstring(data))
        except (ValueError, LookupError, RecursionError, ElementTree.ParseError) as error:
            raise HammeriteError(f"it is not valid {'JSON' if is_json else 'XML'} ({error})") from error
        if not isinstance(document, dict):
            raise HammeriteError("it is not a Tiled file")
        refuse_by_keys(document)
        return document


def number(document: Document, key: str, default: float | None = None) -> float:
    value = document.get(key, default)
    if value is None:
        raise HammeriteError(f'"{key}" is missing')
    try:
        if math.isfinite(parsed := float(value)):
            return parsed
    except (TypeError, ValueError, OverflowError):
        pass
    raise HammeriteError(f'"{key}" is {value!r:.40}, which is not a number')


def integer(document: Document, key: str, default: int | None = None, low: int = 0, high: int = FURTHEST_CELL) -> int:
    value = number(document, key, default)
    if not (value.is_integer() and low <= value <= high):
        raise HammeriteError(f'"{key}" is {value:.15g}, but must be a whole number from {low:,} to {high:,}')
    return int(value)


def text(document: Document, key: str, default: str = "") -> str:
    # JSON can spell characters that no file name or Blender string may hold.
    return str(document.get(key) or default).replace("\0", "").encode(errors="replace").decode()


def is_true(value: Any) -> bool:
    return str(value).strip().lower() in ("true", "1")


def children(document: Document, key: str) -> list[Document]:
    items = document.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise HammeriteError(f'"{key}" is not a list of objects')
    return items


def child(document: Document, key: str) -> Document:
    item = document.get(key) or {}
    if not isinstance(item, dict):
        raise HammeriteError(f'"{key}" is not an object')
    return item


def linked_path(folder: Path, source: str) -> Path:
    return folder / source.replace("\\", "/")


def _from_xml(root: Element) -> Document:
    if root.tag == "tileset":
        return _tileset(root) | {"type": "tileset"}
    if root.tag == "objecttypes":
        return {"propertyTypes": [_object_type(element) for element in root]}
    tilesets = [_tileset(element) for element in root.findall("tileset")]
    if root.tag == "template":
        return {"type": "template", "tileset": tilesets and tilesets[0], "object": next(iter(_objects(root)), None)}
    return root.attrib | {"type": root.tag, "tilesets": tilesets, "layers": _layers(root)}


def _layers(parent: Element) -> list[Document]:
    layers: list[Document] = []
    for element in parent:
        if element.tag == "group":
            layers.append(_with_properties(element) | {"type": "group", "layers": _layers(element)})
        elif element.tag == "objectgroup":
            layers.append(_with_properties(element) | {"type": "objectgroup", "objects": _objects(element)})
        elif element.tag == "layer":
            layer = _with_properties(element) | {"type": "tilelayer"}
            if (data := element.find("data")) is not None:
                layer |= data.attrib
                chunks = [chunk.attrib | {"data": _cells(chunk, layer)} for chunk in data.findall("chunk")]
                layer |= {"chunks": chunks} if chunks else {"data": _cells(data, layer)}
            layers.append(layer)
    return layers


def _cells(element: Element, layer: Document) -> str:
    if layer.get("encoding"):
        return element.text or ""
    return ",".join(tile.get("gid", "0") for tile in element.findall("tile"))


def _tileset(element: Element) -> Document:
    tileset = _with_image(element) | {"tiles": [_tile(tile) for tile in element.findall("tile")]}
    if (offset := element.find("tileoffset")) is not None:
        tileset["tileoffset"] = offset.attrib
    return tileset


def _tile(element: Element) -> Document:
    shapes = [shape for group in element.findall("objectgroup") for shape in _objects(group)]
    return _with_image(element) | _with_properties(element) | {"objectgroup": {"objects": shapes}}


def _objects(parent: Element) -> list[Document]:
    return [
        _with_properties(element) | {shape.tag: _shape(shape) for shape in element if shape.tag != "properties"}
        for element in parent.findall("object")
    ]


def _shape(element: Element) -> bool | list[Document]:
    if "points" not in element.attrib:
        return True
    return [dict(zip("xy", point.split(","), strict=False)) for point in element.attrib["points"].split()]


def _object_type(element: Element) -> Document:
    members = [item.attrib | {"value": item.get("default", "")} for item in element.findall("property")]
    return element.attrib | {"members": members}


def _with_properties(element: Element) -> Document:
    return element.attrib | {"properties": [_with_properties(item) for item in element.findall("properties/property")]}


def _with_image(element: Element) -> Document:
    names = {"source": "image", "width": "imagewidth", "height": "imageheight", "trans": "transparentcolor"}
    image = {key: value for found in element.findall("image") for key, value in found.items()}
    return element.attrib | {name: image[key] for key, name in names.items() if key in image}
