"""Saying where bad input is."""

from collections.abc import Iterator
from contextlib import contextmanager

from .errors import HammeriteError


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Put the name of a file, layer or setting before the message of any error in it."""
    try:
        yield
    except HammeriteError as error:
        raise HammeriteError(f"{subject}: {error}") from error
