"""Layers and rooms as text, which is how a .blend file stores them. Every later release must read version 1."""

import json
import zlib
from base64 import b64decode, b64encode
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from ..arrays.indexing import Array
from ..problems.errors import HammeriteError
from .grid import Cell, Grid, Shape
from .rooms import TileRooms, find_rooms

_VERSION = 1


def pack_layer(tiles: Array, first: Cell) -> str:
    return json.dumps({"version": _VERSION, "first": first, "columns": tiles.shape[1], "tiles": _text(tiles, "<u4")})


def unpack_layer(text: str) -> tuple[Array, Cell]:
    """A layer's cells, read-only, and the first of them."""
    data = _load(text)
    return _array(data["tiles"], "<u4").reshape(-1, data["columns"]), tuple(data["first"])


def pack_rooms(rooms: TileRooms) -> str:
    """The cells' kinds say where the rooms are, so only their ids are stored besides."""
    arrays = {"kinds": _text(rooms.kinds, "u1"), "ids": _text(rooms.id, "<i8")}
    return json.dumps({"version": _VERSION, "grid": asdict(rooms.grid), "next_id": rooms.next_id, **arrays})


def unpack_rooms(text: str) -> TileRooms:
    data = _load(text)
    fields = {name: tuple(value) if isinstance(value, list) else value for name, value in data["grid"].items()}
    grid = replace(Grid(**fields), shape=Shape(fields["shape"]))  # type: ignore[arg-type]
    rooms = find_rooms(grid, _array(data["kinds"], "u1").reshape(grid.size[::-1]))
    return replace(rooms, id=_array(data["ids"], "<i8"), next_id=data["next_id"])


def _load(text: str) -> dict[str, Any]:
    data = json.loads(text)
    if data["version"] > _VERSION:
        raise HammeriteError("it was saved by a newer Hammerite")
    return data


def _text(values: Array, dtype: str) -> str:
    return b64encode(zlib.compress(values.astype(dtype, copy=False).tobytes(), 1)).decode()


def _array(text: str, dtype: str) -> Array:
    return np.frombuffer(zlib.decompress(b64decode(text)), dtype)
