"""What each brush is for, told by its entity, its textures and Quake 2's flags."""

import re
from enum import IntEnum

import numpy as np

from ..arrays.indexing import Array, flags
from .parsing import Alignment, Entity, MapText


class Role(IntEnum):
    WALL = 0
    DOOR = 1
    PROP = 2
    """Seen, but no wall: a lift, a button, a curtain."""
    LIQUID = 3
    TOOL = 4
    """Never seen: a clip, a trigger, a hint."""


_WALL_CLASS = re.compile(r"worldspawn|func_(group|detail|detail_wall|wall|static|brush|geo|breakable|explosive)")
_DOOR_CLASS = re.compile(r"func_door.*")
_LIQUID_CLASS = re.compile(r"func_(water|liquid)")
_TOOL_CLASS = re.compile(r"trigger.*|func_(areaportal|ladder|clip|illusionary_visblocker)")

# Quake's textures have no folder, and mark liquids by their first letter. Later games go by folders and flags.
_LIQUID_TEXTURE = re.compile(r"[*!].*|(.*/)?liquids?/.*|.*/((blu|br|t)?(water|wter|lava|slime)|sewer)[\d_]*")
_TOOL_TEXTURE = re.compile(
    r"(.*/)?((player|monster|weap|weapon|bot|full|missile|metal)?_?clip(_?mon|\d*)|(aaa)?trigger|(subtle)?hint(skip)?"
    r"|origin|(area|cluster|anti)portal|donotenter|lightgrid|nodrop)|fogs?/.*|sfx/.*fog.*"
)
_NOTHING_TEXTURE = re.compile(r"common/(nodraw(nonsolid)?|skip)")
_UNSEEN_TEXTURE = re.compile(r"(.*/)?(skip|nodraw(nonsolid)?|\w*caulk|null|__tb_empty)")
_SKY_TEXTURE = re.compile(r"sky[^/]*|(.*/)?(skies|sky)/.*|.*/sky(box)?([\d_][^/]*)?")

_LIQUID_CONTENTS = 8 | 16 | 32  # lava, slime, water
_MIST_CONTENTS = 64
_TOOL_CONTENTS = 0x8000 | 0x10000 | 0x20000 | 0x1000000  # area portal, player clip, monster clip, origin
_SOLID_CONTENTS = 1 | 2  # solid, window
_SKY_SURFACE, _HINT_SURFACE = 4, 0x100
_DEATHMATCH_ONLY = 256 | 512 | 1024  # the spawn flags that leave an entity out of each skill level


def brush_roles(source: MapText) -> Array:
    brushes, sides = source.brushes, source.brushes.values
    contents, surface = _quake_2_flags(source)

    def on_any_side(marked: Array) -> Array:
        return flags(brushes.owners[marked], len(brushes))

    # Glass is often also a clip.
    tool = ((contents & _TOOL_CONTENTS != 0) & (contents & _SOLID_CONTENTS == 0)) | (surface & _HINT_SURFACE != 0)
    tool = on_any_side(tool | _named(source, _TOOL_TEXTURE)[sides.texture])
    nothing = _named(source, _NOTHING_TEXTURE)[sides.texture]
    wet = _named(source, _LIQUID_TEXTURE)[sides.texture] & (contents & _SOLID_CONTENTS == 0)
    # A wall may have one face of lava. The unseen faces of a pool have a texture that draws nothing.
    unseen = _named(source, _UNSEEN_TEXTURE)[sides.texture]
    liquid = (on_any_side(wet) & ~on_any_side(~wet & ~unseen)) | on_any_side(contents & _LIQUID_CONTENTS != 0)
    roles = np.array([entity_role(entity) for entity in source.entities], np.intp)[source.brush_entity]
    # In Quake 3, a flame or a banner is one side of a brush whose other sides are nothing.
    roles[on_any_side((contents & _MIST_CONTENTS != 0) | nothing) & (roles == Role.WALL)] = Role.PROP
    roles[liquid & (roles != Role.TOOL)] = Role.LIQUID
    roles[tool | ~on_any_side(~nothing) | (~on_any_side(~unseen) & (roles > Role.DOOR))] = Role.TOOL
    return roles


def sky_sides(source: MapText) -> Array:
    by_name = _named(source, _SKY_TEXTURE)[source.brushes.values.texture]
    return by_name | (_quake_2_flags(source)[1] & _SKY_SURFACE != 0)


def is_unseen(texture: str) -> bool:
    return _fits(_UNSEEN_TEXTURE, texture)


def entity_role(entity: Entity) -> Role:
    if _WALL_CLASS.fullmatch(entity.classname):
        spawnflags = entity.keys.get("spawnflags", "")[:10]
        absent = spawnflags.isdecimal() and int(spawnflags) & _DEATHMATCH_ONLY == _DEATHMATCH_ONLY
        return Role.PROP if absent and entity.classname == "func_wall" else Role.WALL
    patterns = {Role.DOOR: _DOOR_CLASS, Role.LIQUID: _LIQUID_CLASS, Role.TOOL: _TOOL_CLASS}
    return next((role for role, pattern in patterns.items() if pattern.fullmatch(entity.classname)), Role.PROP)


def _named(source: MapText, pattern: re.Pattern[str]) -> Array:
    """Whether each texture's name fits."""
    return np.array([_fits(pattern, name) for name in source.textures], bool)


def _fits(pattern: re.Pattern[str], texture: str) -> bool:
    return bool(pattern.fullmatch(texture.lower().replace("\\", "/")))


def _quake_2_flags(source: MapText) -> tuple[Array, Array]:
    """Each side's contents and surface flags. Quake 3 ignores them, and its maps are full of stale ones."""
    sides = source.brushes.values
    has_shaders = any(name.lower().startswith(("common/", "skies/")) for name in source.textures)
    quake_3 = has_shaders or source.patches or (sides.alignment == Alignment.PRIMITIVE).any()
    return (0 * sides.contents, 0 * sides.surface) if quake_3 else (sides.contents, sides.surface)
