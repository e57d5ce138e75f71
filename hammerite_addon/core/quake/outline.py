"""The objects and collections that a map becomes."""

import re
from dataclasses import dataclass, field
from math import ceil

import numpy as np

from ..arrays.indexing import Array, group_rows
from ..arrays.table import Ragged
from ..problems.errors import HammeriteError
from .limits import DEEPEST_GROUP, MOST_SEPARATE_BRUSHES
from .maps import QuakeMap
from .parsing import Entity
from .roles import Role

_CONTAINERS = ("worldspawn", "func_group")
_STANDS_IN_PLAY_SPACE = re.compile(r"(info_player|info_teleport|item|weapon|ammo|monster)_.*")
_LOOSE_NAMES = {Role.WALL: "Brush", Role.PROP: "Prop", Role.LIQUID: "Liquid", Role.TOOL: "Tool"}


@dataclass(eq=False)
class Group:
    """The world, or a layer or group of the editor."""

    name: str
    entity: Entity
    parent: "Group | None" = field(default=None, repr=False)

    @property
    def hidden(self) -> bool:
        return self.entity.keys.get("_tb_layer_hidden") == "1"

    @property
    def omitted(self) -> bool:
        """Whether it, or a layer round it, is left out when the map is compiled."""
        return self.entity.keys.get("_tb_layer_omit_from_export") == "1" or bool(self.parent and self.parent.omitted)


@dataclass(frozen=True)
class Thing:
    """One object: a brush of the world or of a group, the brushes of an entity, or an entity that has none."""

    name: str
    group: Group
    entity: Entity | None
    role: Role | None = None
    """None if it has no brushes."""

    def stands_in_play(self, found: QuakeMap) -> bool:
        """As players, monsters and items do. Lights and the like may be in the void."""
        entity = self.entity if self.role is None else None
        return bool(entity and _STANDS_IN_PLAY_SPACE.fullmatch(entity.classname) and found.origin(entity))


@dataclass(frozen=True, eq=False)
class Outline:
    groups: list[Group]
    """The first is the whole map, and each comes after its parent."""
    things: list[Thing]
    solids: Ragged[Array]
    """The rows of the map's solids that make up each of the first things. The rest have none."""


def outline_of(found: QuakeMap, name: str) -> Outline:
    root = Group(name, Entity({}, 0))
    solids, things, layers = found.solids, [], _radiant_layers(found, root)
    # An entity with brushes is in the layer of its first.
    lines = np.array([entity.line for entity in found.entities])
    lines[solids.entity[::-1]] = solids.line[::-1]
    homes, groups = _groups(found.entities, root, [layers[row] for row in _layers_at(found, lines)])
    in_world = np.array([entity.classname == "worldspawn" for entity in found.entities])[solids.entity]
    layer = np.where(in_world, _layers_at(found, solids.line), 0)
    loose = np.array([entity.classname in _CONTAINERS for entity in found.entities])[solids.entity]
    runs = (loose.cumsum() - 1) // max(ceil(loose.sum() / MOST_SEPARATE_BRUSHES), 1)
    thing, firsts = group_rows(solids.entity, np.where(loose, runs, 0), solids.role, layer)
    digits = len(str(len(solids)))
    for row, number, role in zip(
        *[each.tolist() for each in (firsts, solids.entity[firsts], solids.role[firsts])], strict=True
    ):
        entity = None if loose[row] else found.entities[number]
        label = _name(entity, number) if entity else f"{_LOOSE_NAMES[role]} {row:0{digits}}"
        things.append(Thing(label, layers[layer[row]] if layer[row] else homes[number], entity, Role(role)))
    with_brushes = set(solids.entity.tolist())
    for number, entity in enumerate(found.entities):
        if number not in with_brushes and entity.classname not in _CONTAINERS:
            things.append(Thing(_name(entity, number), homes[number], entity))
    return Outline(
        sorted([*layers, *groups], key=_depth), things, Ragged.grouped(np.arange(len(solids)), thing, len(firsts))
    )


def _name(entity: Entity, number: int) -> str:
    return entity.keys.get("targetname") or f"{entity.classname or 'entity'} {number}"


def _radiant_layers(found: QuakeMap, root: Group) -> list[Group]:
    """The root, and then NetRadiant's layers, unless there is only the one that every map has."""
    layers = found.layers if len(found.layers) > 1 else []
    groups = [root, *(Group(layer.name, Entity({}, layer.line)) for layer in layers)]
    for group, layer in zip(groups[1:], layers, strict=True):
        group.parent = groups[layer.parent + 1] if 0 <= layer.parent < len(layers) else root
    return groups


def _layers_at(found: QuakeMap, lines: Array) -> Array:
    """For each line of the file, its row among those."""
    if len(found.layers) < 2:
        return np.zeros_like(lines)
    starts = sorted((line, row) for row, layer in enumerate(found.layers, 1) for line in layer.starts)
    first_lines, rows = np.array([(0, 1), *starts]).T
    return rows[first_lines.searchsorted(lines, "right") - 1]


def _groups(entities: list[Entity], root: Group, layers: list[Group]) -> tuple[list[Group], list[Group]]:
    """Given each entity's Radiant layer: the group that its contents go in. Then the groups that entities make."""
    world = next((entity for entity in entities if entity.classname == "worldspawn"), root.entity)
    # TrenchBroom keeps the settings of its default layer on the world, and they do not hold for the other layers.
    root.entity = Entity({key: value for key, value in world.keys.items() if not key.startswith("_tb_")}, world.line)
    own = {
        number: Group(entity.keys.get("_tb_name") or _name(entity, number), entity)
        for number, entity in enumerate(entities)
        if entity.classname == "func_group"
    }
    by_id = {group.entity.keys["_tb_id"]: group for group in own.values() if "_tb_id" in group.entity.keys}
    layered = any(map(_is_layer, own.values()))
    default = Group("Default Layer", Entity(_editor_keys(world), world.line), root)

    def container(number: int) -> Group:
        keys = entities[number].keys
        return by_id.get(keys.get("_tb_group") or keys.get("_tb_layer", ""), default if layered else layers[number])

    for number, group in own.items():
        group.parent = root if _is_layer(group) else container(number)
    homes = [own.get(number) or container(number) for number in range(len(entities))]
    return homes, [default] * layered + list(own.values())


def _is_layer(group: Group) -> bool:
    return group.entity.keys.get("_tb_type") == "_tb_layer"


def _editor_keys(entity: Entity) -> dict[str, str]:
    return {key: value for key, value in entity.keys.items() if key.startswith("_tb_")}


def _depth(group: Group) -> int:
    above = group
    for depth in range(DEEPEST_GROUP + 1):
        if not above.parent:
            return depth
        above = above.parent
    raise HammeriteError(f"line {group.entity.line}: this group is inside itself, or over {DEEPEST_GROUP} deep")
