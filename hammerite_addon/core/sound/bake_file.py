"""A whole bake as bytes: a short header, a JSON list of arrays, then each array, deflated on its own."""

import hashlib
import json
import struct
import zlib
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays.indexing import Array
from ..problems.errors import HammeriteError
from ..steps import Steps, between
from .bake.baker import Baker
from .baked import TILE, CellGrid, Couplings, Pairs, Places, Sky, Stored, Ways, as_stored

MAGIC, VERSION = b"HMSB", 1
_HEADER = struct.Struct("<4sII32s")
"""The magic, the version, the length of the JSON, and the SHA-256 of all that follows."""
_TYPES = {"u8": "u1", "i32": "<i4", "f32": "<f4"}


def bake_bytes(baker: Baker) -> Steps[bytes]:
    listed: dict[str, Any] = {}
    body = bytearray()

    def add(name: str, array: Array) -> None:
        kind = "f32" if array.dtype.kind == "f" else "u8" if array.dtype == np.uint8 else "i32"
        packed = zlib.compress(array.astype(_TYPES[kind]).tobytes(), 4)
        listed[name] = {"type": kind, "shape": array.shape, "offset": len(body), "size": len(packed)}
        body.extend(packed)

    def add_table(name: str, table: object) -> Steps[None]:
        for column, array in vars(table).items():
            add(f"{name}.{column}", array)
            yield share

    share = 0.25
    ways = yield from between(0, 0.2, baker.ways_steps())
    couplings = yield from between(0.2, share, baker.couplings_steps())
    tables = {"cells": baker.cells, "places": baker.places, "sky": baker.sky, "ways": ways, "couplings": couplings}
    for name, table in tables.items():
        yield from add_table(name, table)
    count, times = len(baker.places.points), []
    for tile in range(tiles := -(-count // TILE)):
        start, share = share, 0.25 + 0.75 * (tile + 1) / tiles
        times.append((yield from between(start, start, baker.reverb_steps(tile))))
        yield from add_table(f"pairs.{tile}", (yield from between(start, share, baker.pairs_steps(tile))))
    add("reverb", np.concatenate(times)[:count])
    text = json.dumps({"level": baker.digest, "doors": baker.door_names, "arrays": listed}, separators=(",", ":"))
    rest = text.encode() + body
    return _HEADER.pack(MAGIC, VERSION, len(text), hashlib.sha256(rest).digest()) + rest


class BakeFile:
    """A file that is checked to be whole, and to be the bake of the level with this digest."""

    def __init__(self, path: Path, digest: str) -> None:
        try:
            data = path.read_bytes()
        except OSError as error:
            raise HammeriteError(f"Cannot read {path}: {error.strerror}") from None
        if len(data) < _HEADER.size or not data.startswith(MAGIC):
            raise HammeriteError(f"{path} is not a Hammerite sound bake")
        _, version, length, checksum = _HEADER.unpack_from(data)
        if version != VERSION:
            raise HammeriteError(f"{path} has format version {version}, but this Hammerite reads {VERSION}: bake again")
        if hashlib.sha256(data[_HEADER.size :]).digest() != checksum:
            raise HammeriteError(f"{path} is damaged: its checksum does not match")
        contents, self._body = json.loads(data[_HEADER.size :][:length]), data[_HEADER.size + length :]
        if contents["level"] != digest:
            raise HammeriteError(
                f"{path} is stale: the level's air, materials, zones or doors have changed. Bake again"
            )
        self._listed = contents["arrays"]
        self.cells, self.places = as_stored(self._table(CellGrid, "cells")), as_stored(self._table(Places, "places"))
        self.sky, self.ways = as_stored(self._table(Sky, "sky")), as_stored(self._table(Ways, "ways"))
        self.couplings, self._reverb = as_stored(self._table(Couplings, "couplings")), self._array("reverb")
        self._pairs: dict[int, Pairs] = {}

    def pairs(self, tile: int) -> Pairs:
        if tile not in self._pairs:
            self._pairs[tile] = self._table(Pairs, f"pairs.{tile}")
        return self._pairs[tile]

    def reverb(self, tile: int) -> Array:
        return self._reverb[tile * TILE : (tile + 1) * TILE].astype(float)

    def _table(self, kind: type[Stored], name: str) -> Stored:
        columns: Any = kind
        return kind(*(self._array(f"{name}.{column.name}") for column in fields(columns)))

    def _array(self, name: str) -> Array:
        entry = self._listed[name]
        data = zlib.decompress(self._body[entry["offset"] : entry["offset"] + entry["size"]])
        return np.frombuffer(data, _TYPES[entry["type"]]).reshape(entry["shape"])
