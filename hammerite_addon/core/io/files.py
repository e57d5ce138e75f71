"""Writing files so that a failure leaves the earlier ones untouched."""

import os
import shutil
import stat
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from ..problems.errors import HammeriteError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path to write, which takes the place of ``path`` only if the block ends well.

    Missing folders are made. What a killed writer of the same file left behind is removed.
    """
    with _Replacement(path) as new, new.explaining():
        yield new.scratch
        new.flush()
        new.commit()


def write_files(contents: Mapping[Path, bytes]) -> None:
    """All the files change, or none does."""
    with ExitStack() as scratches:
        files = [scratches.enter_context(_Replacement(path)) for path in contents]
        for new, content in zip(files, contents.values(), strict=True):
            with new.explaining():
                new.scratch.write_bytes(content)
                new.flush()
                if new is not files[-1]:
                    new.back_up()
        # Windows refuses to replace a file that is open elsewhere, and only says so when it is tried.
        with ExitStack() as undo:
            for new in files:
                with new.explaining():
                    new.commit()
                undo.callback(new.roll_back)
            undo.pop_all()


def write_file(path: Path, content: bytes) -> None:
    write_files({path: content})


class _Replacement:
    """Its scratch files lie beside the target. In a temporary folder they would get that folder's private rights."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() == ".blend":
            raise HammeriteError(f"{path} names a level, not a file to write")
        self._path, self._target = path, Path(os.path.realpath(path))  # write through a link, not over it
        self._prefix = f".hammerite-{zlib.crc32(os.fsencode(self._target.name)):08x}-"
        self.scratch = self._target.parent / f"{self._prefix}{uuid4().hex[:8]}.new"
        self._backup = self.scratch.with_suffix(".old")

    def __enter__(self) -> "_Replacement":
        with self.explaining():
            if self._target.exists() and not self._target.is_file():
                raise HammeriteError(f"Cannot write {self._path}: it is not an ordinary file")
            self._target.parent.mkdir(parents=True, exist_ok=True)
            _remove(*self._target.parent.glob(f"{self._prefix}*"))
        return self

    def __exit__(self, *_: object) -> None:
        _remove(self.scratch, self._backup)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            hint = ". Is it read-only, or open in another program?" if isinstance(error, PermissionError) else ""
            raise HammeriteError(f"Cannot write {self._path}: {error.strerror or error}{hint}") from error

    def flush(self) -> None:
        """A network drive may only now say that it is full."""
        with self.scratch.open("rb+") as file:
            os.fsync(file.fileno())

    def back_up(self) -> None:
        if self._target.exists():
            shutil.copy2(self._target, self._backup)

    def commit(self) -> None:
        if self._target.exists():
            shutil.copymode(self._target, self.scratch)
        self.scratch.replace(self._target)

    def roll_back(self) -> None:
        with self.explaining():
            if self._backup.exists():
                self._backup.replace(self._target)
            else:
                self._target.unlink()


def _remove(*paths: Path) -> None:
    for path in paths:
        with suppress(OSError):
            if os.name == "nt":
                path.chmod(stat.S_IWRITE)  # a read-only file cannot be deleted there
            path.unlink()
