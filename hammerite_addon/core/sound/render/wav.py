"""Reading and writing WAV files. Python's own module reads neither floats nor, before 3.12, the extensible format."""

import struct
import wave
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays.indexing import Array
from ...io.files import replacing
from ...problems.errors import HammeriteError

MOST_SAMPLES = 350_000_000
"""In all channels together: an hour of stereo."""
_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
_UNKNOWN_SIZE = 0xFFFFFFFF
_RATES = range(1000, 768_001)


class OtherFormatError(HammeriteError):
    """The file may be sound, but it is not a plain WAV file."""


@dataclass(frozen=True, eq=False)
class Clip:
    samples: Array
    """(frames, channels) float32, full scale being 1."""
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def mono(self) -> "Clip":
        return self if self.samples.shape[1] == 1 else Clip(self.samples.mean(axis=1, keepdims=True), self.rate)


def read_wav(path: Path) -> Clip:
    try:
        with path.open("rb") as file:
            head = file.read(12)
            if head[:4] not in (b"RIFF", b"RF64", b"BW64") or head[8:] != b"WAVE":
                raise OtherFormatError(f"{path.name} is not a WAV file")
            layout, long_size = None, 0
            while len(header := file.read(8)) == 8:
                kind, size = struct.unpack("<4sI", header)
                start = file.tell()
                if kind == b"fmt ":
                    layout = _layout(path, file.read(min(size, 40)))
                elif kind == b"ds64":  # RF64 keeps its sizes here, in 64 bits
                    long_size = int.from_bytes(file.read(16)[8:], "little")
                elif kind == b"data" and layout:
                    if size in (0, _UNKNOWN_SIZE):
                        size = long_size
                    # A recorder that streams to a pipe leaves the size at zero or at its maximum.
                    size = min(size or 2**63, path.stat().st_size - start)
                    check_length(path, size // layout[1])
                    return _decode(path, file.read(size), *layout)
                file.seek(start + size + size % 2)
    except OSError as error:
        raise HammeriteError(f"Cannot read {path}: {error.strerror or error}") from error
    raise HammeriteError(f"{path.name} is damaged: it ends before its samples")


def check_length(path: Path, samples: int) -> None:
    if samples > MOST_SAMPLES:
        raise HammeriteError(f"{path.name} is too long: the most is {MOST_SAMPLES:,} samples, an hour of stereo")


def _layout(path: Path, chunk: bytes) -> tuple[int, int, int, int]:
    """The encoding, bytes in a sample, channels and rate."""
    encoding, channels, rate, _, frame_bytes = struct.unpack_from("<HHIIH", chunk.ljust(14, b"\0"))
    if encoding == _EXTENSIBLE:
        encoding = int.from_bytes(chunk[24:26], "little")
    if not channels or rate not in _RATES:
        raise HammeriteError(f"{path.name} is damaged: it claims {channels} channels at {rate} Hz")
    width = frame_bytes // channels
    if width not in {_PCM: (1, 2, 3, 4), _FLOAT: (4, 8)}.get(encoding, ()):
        raise OtherFormatError(f"{path.name} is a compressed WAV file")
    return encoding, width, channels, rate


def _decode(path: Path, data: bytes, encoding: int, width: int, channels: int, rate: int) -> Clip:
    count = len(data) // (width * channels) * channels
    if not count:
        raise HammeriteError(f"{path.name} holds no samples")
    if encoding == _FLOAT:
        samples = np.frombuffer(data, f"<f{width}", count).astype(np.float32)
        if not np.isfinite(samples).all():
            raise HammeriteError(f"{path.name} is damaged: some of its samples are not numbers")
    elif width == 1:
        samples = np.frombuffer(data, np.uint8, count).astype(np.float32) / 128 - 1
    else:
        widened = np.zeros((count, 4), np.uint8)
        widened[:, 4 - width :] = np.frombuffer(data, np.uint8, count * width).reshape(count, width)
        samples = widened.view("<i4").astype(np.float32) / np.float32(2**31)
    return Clip(samples.reshape(-1, channels), rate)


def write_wav(path: Path, blocks: Iterable[Array], rate: int, channels: int) -> None:
    """Write (frames, channels) blocks of samples from -1 to 1, as 16 bits."""
    with replacing(path) as scratch, wave.open(str(scratch), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        for block in blocks:
            file.writeframesraw((block * 32768).round().clip(-32768, 32767).astype(np.int16).tobytes())
