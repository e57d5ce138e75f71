"""Lets a module call features that it must not import. They add themselves when the extension is enabled."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Generic, TypeVar

Function = TypeVar("Function")


class Hook(Generic[Function]):
    def __init__(self) -> None:
        self._functions: list[Function] = []

    def add(self, undo: ExitStack, function: Function) -> None:
        self._functions.append(function)
        undo.callback(self._functions.remove, function)

    def __iter__(self) -> Iterator[Function]:
        return iter(self._functions)
