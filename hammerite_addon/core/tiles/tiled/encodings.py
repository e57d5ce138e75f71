"""The cells of a layer or chunk, from each way that Tiled writes them."""

import zlib
from base64 import b64decode
from contextlib import suppress
from importlib import import_module
from io import BytesIO
from typing import Any

import numpy as np

from ...arrays.indexing import Array
from ...problems.errors import HammeriteError


def decode(data: Any, encoding: str, compression: str, count: int) -> Array:
    """Exactly ``count`` global tile ids. No more than that is ever decompressed."""
    if encoding not in ("", "csv", "base64"):
        raise HammeriteError(f'the encoding "{encoding}" is unknown')
    if isinstance(data, str) and encoding == "base64":
        raw = _unpacked(data, compression, 4 * count + 4)
        _check_count(len(raw) / 4, count)
        return np.frombuffer(raw, "<u4")
    if isinstance(data, str):
        data = data.strip().removesuffix(",")
        _check_count(data.count(",") + 1 if data else 0, count)
        data = data.split(",")
    elif not isinstance(data, list):
        raise HammeriteError("it has no tile data")
    _check_count(len(data), count)
    try:
        cells = np.fromiter(data, float, count)
    except (TypeError, ValueError, OverflowError) as error:
        raise HammeriteError(f"a tile is not a number ({error!s:.80})") from error
    # Some tools write a flipped tile as a negative number.
    valid = (cells >= -(2**31)) & (cells < 2**32) & (cells == np.floor(cells))
    if not valid.all():
        raise HammeriteError(f"{cells[~valid][0]:.15g} is not a tile")
    return cells.astype(np.int64).astype(np.uint32)


def _check_count(found: float, count: int) -> None:
    if found != count:
        raise HammeriteError(f"it holds {'more' if found > count else 'fewer'} tiles than the {count:,} of its size")


def _unpacked(data: str, compression: str, most: int) -> bytes:
    try:
        raw = b64decode("".join(data.split()), validate=True)
    except ValueError as error:
        raise HammeriteError(f"its Base64 data is damaged ({error})") from error
    if not compression:
        return raw
    if compression in ("zlib", "gzip"):
        read, failure = _inflated, zlib.error
    elif compression == "zstd":
        read, failure = _from_zstd, _zstd().ZstdError
    else:
        raise HammeriteError(f'the compression "{compression}" is unknown')
    try:
        return read(raw, most)
    except (failure, EOFError) as error:
        raise HammeriteError(f"its {compression} data is damaged ({error})") from error


def _inflated(raw: bytes, most: int) -> bytes:
    stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
    raw = stream.decompress(raw, most)
    if len(raw) < most and not stream.eof:
        raise EOFError("it is cut short")
    return raw


def _from_zstd(raw: bytes, most: int) -> bytes:
    with _zstd().open(BytesIO(raw)) as file:
        return file.read(most)


def _zstd() -> Any:
    """Python has its own from 3.14, and official Blender ships the other."""
    for name in ("compression.zstd", "zstandard"):
        with suppress(ImportError):
            return import_module(name)
    raise HammeriteError(
        "it uses Zstandard (zstd) compression, which this Blender's Python cannot read. In Tiled's Map Properties, "
        "set Tile Layer Format to CSV or Base64 (zlib compressed), and save the map again"
    )
