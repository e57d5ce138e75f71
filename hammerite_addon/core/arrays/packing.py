"""Tables as bytes, for keeping in a .blend file: one line of JSON that describes the arrays, then the arrays."""

import json
import math
from functools import cache
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from .indexing import Array
from .table import Ragged, Table

Packed = TypeVar("Packed", bound=Table)
_WORTH_NARROWING = 500


def pack(table: Table) -> bytes:
    buffers: list[bytes] = []
    return b"".join([json.dumps(_described(table, buffers)).encode(), b"\n", *buffers])


def unpack(kind: type[Packed], data: bytes) -> Packed:
    header, _, body = data.partition(b"\n")
    table: Packed = _restored(kind, json.loads(header), [memoryview(body)])
    return table


def _described(column: Any, buffers: list[bytes]) -> Any:
    if isinstance(column, Table):
        return {name: _described(part, buffers) for name, part in column.columns().items()}
    if isinstance(column, Ragged):
        return [_described(column.values, buffers), _described(column.counts, buffers)]
    if column.dtype == object:
        return ["text", column.tolist()]
    stored = _narrowed(column)
    buffers.append(stored.tobytes())
    return [column.dtype.str, column.shape, stored.dtype.str]


def _narrowed(column: Array) -> Array:
    """In the smallest type that loses nothing."""
    if column.size < _WORTH_NARROWING:
        return column
    if column.dtype.kind == "i":
        return column.astype(np.min_scalar_type(-1 - max(int(column.max()), -int(column.min()))))
    with np.errstate(over="ignore"):
        single = column.astype(np.float32) if column.dtype.kind == "f" else column
    return single if (single == column).all() else column


_column_kinds = cache(get_type_hints)


def _restored(kind: Any, description: Any, rest: list[memoryview]) -> Any:
    """``rest`` holds the bytes not yet used."""
    if get_origin(kind) is Ragged:
        return Ragged(_restored(get_args(kind)[0], description[0], rest), _restored(None, description[1], rest))
    if isinstance(description, dict):
        return kind(**{name: _restored(_column_kinds(kind)[name], part, rest) for name, part in description.items()})
    dtype, shape, *narrowed = description
    if dtype == "text":
        return np.array(shape, object)
    array = np.frombuffer(rest[0], narrowed[0] if narrowed else dtype, math.prod(shape)).reshape(shape)
    rest[0] = rest[0][array.nbytes :]
    return array.astype(dtype)
