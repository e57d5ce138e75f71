"""JSON as text: written one record to a line, so that it diffs well, and read within a limit."""

import json
import os
from pathlib import Path
from typing import Any

from ..problems.errors import HammeriteError

MOST_BYTES = 512 * 2**20

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False, separators=(",", ":")).encode


def json_bytes(document: Any) -> bytes:
    return (_lines(document) + "\n").encode()


def _lines(value: Any) -> str:
    if value and isinstance(value, dict):
        return "{\n" + ",\n".join(f"{_encode(key)}: {_lines(item)}" for key, item in value.items()) + "\n}"
    if value and isinstance(value, list) and isinstance(value[0], dict):
        return "[\n" + ",\n".join(map(_encode, value)) + "\n]"
    return _encode(value)


def read_json(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            content = b"" if size > MOST_BYTES else file.read(size or MOST_BYTES + 1)
        if max(size, len(content)) > MOST_BYTES:
            raise HammeriteError(f"{path} is larger than the limit of {MOST_BYTES >> 20} MB")
        return json.loads(content)
    except OSError as error:
        raise HammeriteError(f"Cannot read {path}: {error.strerror or error}") from error
    except MemoryError:
        raise HammeriteError(f"There is not enough memory to read {path}") from None
    except (ValueError, RecursionError) as error:
        raise HammeriteError(f"{path} is not JSON, or is damaged: {error}") from error
