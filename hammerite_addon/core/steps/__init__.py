"""Long work in short steps, so that a caller can show progress, stop it, or keep a window alive without a thread.

Such work is a generator. It yields the share that is done, from 0 to 1, and returns its result.
"""

import time
from collections.abc import Generator
from typing import Generic, TypeVar

Result = TypeVar("Result")
Steps = Generator[float, None, Result]


def finish(steps: Steps[Result]) -> Result:
    """Do all the work at once."""
    task = Task(steps)
    task.advance(float("inf"))
    return task.result


def between(start: float, end: float, steps: Steps[Result]) -> Steps[Result]:
    """For ``yield from``: this work as the part of a larger one that takes its share from ``start`` to ``end``."""
    task = Task(steps)
    while not task.advance(0):
        yield start + (end - start) * task.share
    return task.result


class Task(Generic[Result]):
    """Work under way. To stop it, drop it."""

    result: Result
    """Set once it is done."""

    def __init__(self, steps: Steps[Result]) -> None:
        self._steps, self.share, self.done = steps, 0.0, False

    def advance(self, seconds: float) -> bool:
        """Take one step, and more until the time is up. Return whether the work is done."""
        deadline = time.perf_counter() + seconds
        while not self.done:
            try:
                self.share = next(self._steps)
            except StopIteration as end:
                self.result, self.share, self.done = end.value, 1.0, True
            if time.perf_counter() >= deadline:
                break
        return self.done
