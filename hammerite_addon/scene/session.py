"""The one place for mutable state. All of it goes when another file is opened, or the extension is disabled.

A module declares a class for what it has to remember, and asks the session for the instance. So this module imports
no feature, and no feature needs a handler to reset itself. State holds no references to Blender's data, which die at
undo. A class that owns a timer, a process or the like defines ``close``, which is called when the state goes.
"""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar

from bpy.app.handlers import persistent
from bpy.types import Scene

State = TypeVar("State")


class Session:
    def __init__(self) -> None:
        self._of_file: dict[object, Any] = {}
        self._of_scenes: dict[object, dict[int, Any]] = {}

    def of_file(self, kind: Callable[[], State]) -> State:
        """The open file's one instance of this class, made on first use."""
        if kind not in self._of_file:
            self._of_file[kind] = kind()
        return self._of_file[kind]

    def of_scene(self, scene: Scene, kind: Callable[..., State], *arguments: object) -> State:
        """This scene's one instance of the class, made from the arguments on first use."""
        states = self.by_scene(kind)
        if scene.session_uid not in states:
            states[scene.session_uid] = kind(*arguments)
        return states[scene.session_uid]

    def by_scene(self, kind: Callable[..., State]) -> dict[int, State]:
        """The instances that scenes have so far, by each scene's ``session_uid``."""
        return self._of_scenes.setdefault(kind, {})

    def reset(self) -> None:
        states = [*self._of_file.values(), *(state for each in self._of_scenes.values() for state in each.values())]
        self._of_file, self._of_scenes = {}, {}
        for state in states:
            if hasattr(state, "close"):
                state.close()


session = Session()


@persistent
def _before_load(*_: object) -> None:
    session.reset()


def register(undo: ExitStack) -> None:
    undo.callback(session.reset)


HANDLERS = (("load_pre", _before_load),)
