"""Whether a layer, an object or a tile is marked as a wall, by its properties, its class or its name."""

import re
from functools import cached_property
from pathlib import Path

from ...problems.blame import about
from .documents import Document, Files, child, children, is_true, linked_path, text

_SOLID_PROPERTIES = ("solid", "collides")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_COLLISION = re.compile(r"colli(sions?|ders?|des?|dables?)")
_DENIALS = {"no", "non", "not", "without"}


def properties_of(item: Document) -> list[Document]:
    """Before Tiled 1.2, JSON kept them in one object."""
    if isinstance(item.get("properties"), dict):
        return [{"name": name, "value": value} for name, value in child(item, "properties").items()]
    return children(item, "properties")


def _members(of_a_class: Document) -> list[Document]:
    """XML nests them as properties, and JSON has them as the value."""
    value = of_a_class.get("value")
    return properties_of({"properties": value} if isinstance(value, dict) else of_a_class)


def class_of(item: Document) -> str:
    """Of a tile or an object. Tiled 1.9 called it class, and all other versions type."""
    return text(item, "class") or text(item, "type")


def says_collision(name: str) -> bool:
    """For example Collisions, wall_colliders or CollisionLayer2, but not No Collision."""
    words = {word.lower() for word in _WORD.findall(name[:200])}
    return any(map(_COLLISION.fullmatch, words)) and not words & _DENIALS


def first_said(*marks: bool | None) -> bool | None:
    return next((mark for mark in marks if mark is not None), None)


def _said_by(properties: list[Document]) -> bool | None:
    """What the ``solid`` and ``collides`` among them say, if there are any."""
    said = [is_true(each.get("value")) for each in properties if _is_solid_property(each)]
    return any(said) if said else None


def _is_solid_property(item: Document) -> bool:
    return text(item, "name").lower() in _SOLID_PROPERTIES


class Classes:
    """The properties that things inherit. Tiled keeps them in the project, not in the map."""

    def __init__(self, folder: Path, files: Files) -> None:
        self._folder, self._files = folder, files

    def mark_of(self, item: Document) -> bool | None:
        """By its properties, or else its class."""
        kind = class_of(item)
        return first_said(self.own_mark(item), self._default(kind), says_collision(kind) or None)

    def own_mark(self, item: Document) -> bool | None:
        """By its own properties, or else the members of those that are of a class, as a game's components are."""
        properties = properties_of(item)
        inner = [
            first_said(_said_by(_members(each)), self._default(text(each, "propertytype")))
            for each in properties
            if each.get("type") == "class"
        ]
        return first_said(_said_by(properties), *inner)

    def _default(self, kind: str) -> bool | None:
        return self._marks.get(kind) if kind else None

    @cached_property
    def _marks(self) -> dict[str, bool | None]:
        """From the nearest folder, at or above the map's, that has a project or a file of object types."""
        for folder in (self._folder, *self._folder.parents):
            if paths := [*sorted(folder.glob("*.tiled-project")), *folder.glob("objecttypes.xml")]:
                return {name: mark for path in reversed(paths) for name, mark in self._read(path).items()}
        return {}

    def _read(self, path: Path, linked: bool = False) -> dict[str, bool | None]:
        with about(path.name):
            project = self._files.load(path)
            kinds = children(project, "propertyTypes")
            marks = {text(kind, "name"): _said_by(children(kind, "members")) for kind in kinds}
            older = linked_path(path.parent, text(project, "objectTypesFile"))
            follow = not linked and older.suffix == ".xml" and self._files.exists(older)
            return (self._read(older, linked=True) if follow else {}) | marks
