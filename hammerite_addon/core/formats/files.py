"""Writing files so that a failure leaves the earlier ones untouched."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import HammeriteError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path to write, which takes the place of ``path`` only if the block ends well.

    Nest these to replace several files only after all are written. Missing folders are made.
    """
    if path.suffix.lower() == ".blend":
        raise HammeriteError(f"{path} names a level, not a file to write")
    try:
        target = Path(os.path.realpath(path))  # write through a link, not over it
        if target.exists() and not target.is_file():
            raise HammeriteError(f"Cannot write {path}: it is not an ordinary file")
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".hammerite-", dir=target.parent) as folder:
            scratch = Path(folder, path.name)
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
    except OSError as error:
        raise HammeriteError(f"Cannot write {path}: {error.strerror or error}") from error


def write_file(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)
