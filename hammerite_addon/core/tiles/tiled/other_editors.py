"""Telling the user which other editor a file is from."""

from pathlib import Path
from typing import Any

from ...problems.errors import HammeriteError

_BY_SUFFIX = {
    ".ldtk": "LDtk",
    ".ldtkl": "LDtk",
    ".ogmo": "Ogmo Editor",
    ".oel": "Ogmo Editor",
    ".tide": "tIDE",
    ".tbin": "tIDE",
    ".tscn": "Godot",
    ".yy": "GameMaker",
    ".pyxel": "Pyxel Edit",
}
_BY_KEYS = {
    ("jsonVersion",): "LDtk",
    ("__header__",): "LDtk",
    ("layerInstances",): "LDtk",
    ("ogmoVersion",): "Ogmo Editor",
    ("tileSize", "mapWidth"): "Sprite Fusion",
    ("tilesetId", "data"): "RPG Maker",
    ("tileswide", "tileshigh"): "Pyxel Edit",
    ("frames", "meta"): "a sprite sheet packer",
}


def refuse_by_suffix(path: Path) -> None:
    _refuse(_BY_SUFFIX.get(path.suffix.lower()))


def refuse_by_keys(document: dict[str, Any]) -> None:
    _refuse(next((editor for keys, editor in _BY_KEYS.items() if document.keys() >= set(keys)), None))


def _refuse(editor: str | None) -> None:
    if editor:
        advice = ". LDtk can save Tiled maps too: see its project settings" if editor == "LDtk" else ""
        raise HammeriteError(f"it is a file of {editor}, not a Tiled map{advice}")
