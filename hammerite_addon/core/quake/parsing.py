"""The text of a .map file, as entities and the sides of their brushes.

The dialects differ only in how a side aligns its texture, and in the flags that follow. Each side is read by what it
looks like, so a file needs no header and may mix them.
"""

import re
from array import array
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import Ragged, Table
from ..problems.errors import HammeriteError
from ..problems.limits import MOST_BRUSHES
from ..steps import Steps
from .limits import (
    LARGEST_NUMBER,
    MOST_ENTITIES,
    MOST_KEYS,
    MOST_KEYS_IN_AN_ENTITY,
    MOST_LAYERS,
    MOST_PAIRS_OF_SIDES,
    MOST_SIDES_IN_A_BRUSH,
    MOST_TEXTURES,
)


class Alignment(IntEnum):
    """How a side places its texture, and what its numbers are."""

    STANDARD = 0
    """Shift in s and t, rotation, scale in s and t."""
    VALVE = 1
    """The s axis and its shift, the t axis and its shift, scale in s and t."""
    PRIMITIVE = 2
    """Quake 3's ``brushDef``: the two rows of a matrix."""


class Sides(Table):
    points: Array
    """(sides, 3, 3): three points of the plane, clockwise from outside."""
    texture: Array
    alignment: Array
    numbers: Array
    """(sides, 10): the alignment's numbers, then zeros."""
    contents: Array
    """Quake 2's flags for the brush, or 0."""
    surface: Array
    """Quake 2's flags for the face, or 0."""


@dataclass(frozen=True)
class Entity:
    keys: dict[str, str]
    line: int

    @property
    def classname(self) -> str:
        return self.keys.get("classname", "").lower()


@dataclass(frozen=True)
class Layer:
    """One of NetRadiant's. TrenchBroom's are entities."""

    name: str
    line: int
    parent: int
    """A layer's number, or -1."""
    starts: list[int]
    """The lines from which all that follows is in it, until another layer starts."""


@dataclass(frozen=True, eq=False)
class MapText:
    entities: list[Entity]
    brushes: Ragged[Sides]
    brush_entity: Array
    brush_line: Array
    textures: list[str]
    patches: int
    layers: list[Layer]


# Every repeat is possessive (*+), so that no text makes a pattern backtrack for long.
_GAP = r"(?:[\s\0\x1a]++|(?://|;)[^\n]*+|/\*(?s:.*?)\*/)*+"
_NUMBER = r"\s*+([-+.0-9eE]++)"
_POINT = rf"\s*+\({_NUMBER * 3}\s*+\)"
_AXIS = rf"\s*+\[{_NUMBER * 4}\s*+\]"
_NAME = r'\s*+("(?:[^"\n\\]|\\"(?!\s)|\\){0,255}+"|\S{1,255}+(?!\S))'
# Hexen II adds one number, and Daikatana a colour after the three of Quake 2.
_FLAGS = r"(?:[ \t]++(-?[0-9]{1,10})[ \t]++(-?[0-9]{1,10})(?!\S))?(?:[ \t]++[-+.0-9eE]++)*+"
# A quote may be escaped, but a backslash before a line's last quote ends a Windows path.
_TEXT = r'"((?:[^"\\]++|\\"(?![ \t]*+[\n}])|\\)*+)"'

_SIDE = re.compile(rf"{_GAP}{_POINT * 3}{_NAME}(?:{_AXIS * 2}{_NUMBER * 3}|{_NUMBER * 5}){_FLAGS}")
_PRIMITIVE_SIDE = re.compile(rf"{_GAP}{_POINT * 3}\s*+\({_POINT * 2}\s*+\){_NAME}{_FLAGS}")
_KEY = re.compile(rf'{_GAP}"([^"\n]*+)"[ \t]*+{_TEXT}')
_OPEN, _CLOSE = re.compile(rf"{_GAP}\{{"), re.compile(rf"{_GAP}\}}")
_BRUSH_DEF = re.compile(rf"{_GAP}brushDef{_GAP}\{{")
_PATCH = re.compile(rf"{_GAP}patchDef\w*+{_GAP}\{{{_GAP}{_NAME}[^{{}}]*+\}}")
_LAYER = re.compile(r'^//@\$& (?:layerdef "([^"\n]*+)"|layer) (-?[0-9]{1,10})', re.MULTILINE)
_END = re.compile(rf"{_GAP}\Z")
_NEXT_WORDS = re.compile(rf"{_GAP}([^\n]{{0,60}})")
_OTHER_FORMATS = {
    "a Doom 3 or Quake 4 map": re.compile(rf"{_GAP}Version [23]"),
    "a Source map (VMF)": re.compile(rf"{_GAP}versioninfo"),
    "a compiled map (BSP)": re.compile(r"[\x1d\x1e]\0|[IRV]BSP|BSP2"),
}
_MOST_LAYER_MARKS = MOST_LAYERS + MOST_ENTITIES + MOST_BRUSHES
_NUMBERS_IN_A_SIDE = 21
_CHARACTERS_IN_A_STEP = 200_000


def parse(text: str) -> Steps[MapText]:
    return _Parser(text).source()


def _distinct(spellings: list[str]) -> tuple[list[str], Array]:
    """The textures' names, and the row of each spelling. The games ignore letter case."""
    names = [re.sub(r'\\([\\"])', r"\1", each[1:-1]) if each[0] == each[-1] == '"' else each for each in spellings]
    firsts: dict[str, int] = {}
    first = [firsts.setdefault(name.lower(), row) for row, name in enumerate(names)]
    return [names[row] for row in firsts.values()], np.searchsorted([*firsts.values()], first)


def _layers(text: str) -> list[Layer]:
    """They are kept in comments, so that compilers pass over them."""
    layers: list[Layer] = []
    line, counted_to = 1, 0
    for mark in islice(_LAYER.finditer(text), _MOST_LAYER_MARKS) if "//@$&" in text else ():
        line, counted_to, number = line + text.count("\n", counted_to, mark.start()), mark.start(), int(mark[2])
        if mark[1] is not None:
            layers.append(Layer(mark[1], line, number, []))
        elif layers:
            layers[number if 0 <= number < len(layers) else 0].starts.append(line)
        if len(layers) > MOST_LAYERS:
            raise HammeriteError(f"line {line}: it is over the limit of {MOST_LAYERS:,} layers")
    return layers


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0
        self._line, self._counted_to = 1, 0
        self._next_step = _CHARACTERS_IN_A_STEP
        self._entities: list[Entity] = []
        self._textures: dict[str, int] = {}
        self._brushes: list[tuple[int, int, int]] = []
        self._side_numbers, self._side_kinds = array("d"), array("i")
        self._patches = self._pairs = self._keys = 0

    def source(self) -> Steps[MapText]:
        for name, start in _OTHER_FORMATS.items():
            if start.match(self._text):
                raise HammeriteError(f"this is {name}, not the .map source of Quake, Quake 2 or Quake 3")
        # Editors start a brush so. Counting them as they are read takes seconds.
        if self._text.count("{\n(") > MOST_BRUSHES:
            raise HammeriteError(f"it is over the limit of {MOST_BRUSHES:,} brushes")
        while not self._take(_END):
            self._expect(_OPEN, "the { that starts an entity")
            yield from self._entity()
        if not self._entities:
            raise HammeriteError("it is empty")
        numbers = np.array(self._side_numbers).reshape(-1, _NUMBERS_IN_A_SIDE)
        texture, alignment = np.array(self._side_kinds, np.intp).reshape(-1, 2).T
        entity, line, counts = np.array(self._brushes, np.intp).reshape(-1, 3).T
        wild = np.flatnonzero(np.abs(numbers).max(axis=1) > LARGEST_NUMBER)
        if len(wild):
            raise HammeriteError(f"line {line.repeat(counts)[wild[0]]}: this brush has a number that is far too large")
        flags = numbers[:, -2:].astype(np.int64)
        names, rows = _distinct([*self._textures])
        sides = Sides(numbers[:, :9].reshape(-1, 3, 3), rows[texture], alignment, numbers[:, 9:-2], *flags.T)
        return MapText(self._entities, Ragged(sides, counts), entity, line, names, self._patches, _layers(self._text))

    def _entity(self) -> Steps[None]:
        keys: dict[str, str] = {}
        self._entities.append(Entity(keys, self._this_line()))
        self._limit(len(self._entities), MOST_ENTITIES, "entities")
        pairs = 0
        while not self._take(_CLOSE):
            if self._take(_OPEN):
                self._brush()
            else:
                key, value = self._expect(_KEY, 'a "key" "value" pair, a brush or }').groups()
                keys[key] = value.replace('\\"', '"')
                self._limit(pairs := pairs + 1, MOST_KEYS_IN_AN_ENTITY, "keys in one entity")
                self._count_key()
            if self._at > self._next_step:
                self._next_step = self._at + _CHARACTERS_IN_A_STEP
                yield self._at / len(self._text)

    def _brush(self) -> None:
        self._limit(len(self._brushes) + self._patches + 1, MOST_BRUSHES, "brushes")
        if self._take(_PATCH):
            self._patches += 1
            self._expect(_CLOSE, "the } that ends a patch")
            return
        line, count = self._this_line(), 0
        primitive = self._take(_BRUSH_DEF)
        while primitive and self._take(_KEY):  # Q3Radiant notes a brush's group here
            self._count_key()
        while side := self._take(_PRIMITIVE_SIDE if primitive else _SIDE):
            self._side(side.groups("0"), side[11] is not None, bool(primitive))
            self._limit(count := count + 1, MOST_SIDES_IN_A_BRUSH, "sides in one brush")
        self._expect(_CLOSE, "a brush's side (three points, a texture and its alignment) or }")
        if primitive:
            self._expect(_CLOSE, "the } that ends a brush")
        self._pairs += count**2
        self._limit(self._pairs, MOST_PAIRS_OF_SIDES, "pairs of sides within brushes")
        self._brushes.append((len(self._entities) - 1, line, count))

    def _side(self, words: tuple[str, ...], has_axes: bool, primitive: bool) -> None:
        if primitive:
            name, alignment, numbers = words[15], Alignment.PRIMITIVE, words[9:15] + ("0",) * 4
        elif has_axes:
            name, alignment, numbers = words[9], Alignment.VALVE, words[10:18] + words[19:21]
        else:
            name, alignment, numbers = words[9], Alignment.STANDARD, words[21:26] + ("0",) * 5
        try:
            self._side_numbers.extend(map(float, words[:9] + numbers + words[-2:]))
        except ValueError:
            raise HammeriteError(f"line {self._this_line()}: a number is misspelt") from None
        self._side_kinds.extend((self._textures.setdefault(name, len(self._textures)), alignment))
        self._limit(len(self._textures), MOST_TEXTURES, "textures")

    def _count_key(self) -> None:
        self._keys += 1
        self._limit(self._keys, MOST_KEYS, "keys")

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def _expect(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        if found := self._take(pattern):
            return found
        words = self._expect(_NEXT_WORDS, "anything")[1].strip()
        instead = f"found {words!r}" if words else "the file ends"
        raise HammeriteError(f"line {self._this_line()}: expected {what}, but {instead}")

    def _limit(self, count: int, most: int, what: str) -> None:
        if count > most:
            raise HammeriteError(f"line {self._this_line()}: it is over the limit of {most:,} {what}")

    def _this_line(self) -> int:
        self._line += self._text.count("\n", self._counted_to, self._at)
        self._counted_to = self._at
        return self._line
