"""Writing files so that a failure leaves the earlier ones untouched."""

import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..problems.errors import HammeriteError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path to write, which takes the place of ``path`` only if the block ends well.

    Missing folders are made. What a killed writer of the same file left behind is removed.
    """
    if path.suffix.lower() == ".blend":
        raise HammeriteError(f"{path} names a level, not a file to write")
    try:
        target = Path(os.path.realpath(path))  # write through a link, not over it
        if target.exists() and not target.is_file():
            raise HammeriteError(f"Cannot write {path}: it is not an ordinary file")
        target.parent.mkdir(parents=True, exist_ok=True)
        prefix = f".hammerite-{zlib.crc32(os.fsencode(target.name)):08x}-"
        for abandoned in target.parent.glob(f"{prefix}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=prefix, dir=target.parent) as folder:
            scratch = Path(folder, path.name)
            yield scratch
            _flush(scratch)
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
    except OSError as error:
        raise HammeriteError(f"Cannot write {path}: {error.strerror or error}") from error


def write_files(contents: Mapping[Path, bytes]) -> None:
    """No file is replaced until all are on the disk."""
    with ExitStack() as files:
        for path, content in contents.items():
            scratch = files.enter_context(replacing(path))
            scratch.write_bytes(content)
            _flush(scratch)  # a network drive may only now say that it is full


def write_file(path: Path, content: bytes) -> None:
    write_files({path: content})


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
