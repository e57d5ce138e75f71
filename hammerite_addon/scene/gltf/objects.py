"""Reading the props, lights and entities of a scene, instances included, whatever is hidden or being edited."""

from collections.abc import Hashable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from math import isfinite

import bpy
from bpy.types import ID, Context, LayerCollection, Object
from mathutils import Matrix

from ...core.formats.glb import Record
from ...core.problems.errors import HammeriteError
from ..kinds import BRUSH_KINDS, ENTITY_KINDS, kind_of, may_instance
from ..storage.generated import generated_objects
from ..sync.hidden import revealed
from ..units import metres_per_unit
from .stand_ins import StandIns

_END_OF_ID = 2**31 - 1
_LEFT_OUT = (*BRUSH_KINDS, "TILEMAP")
_ALWAYS_KEPT = (*ENTITY_KINDS, "PLAYER_START")
_SKEW = 1e-5

Place = tuple[str, tuple[int, ...]]
"""The name of an object in the view layer, and the way down to one of its instances, which is empty for itself."""


@dataclass(eq=False)
class Item:
    """What becomes one node."""

    source: Object
    owner: Object
    """The source, or the object in the view layer that instances it."""
    kind: str
    """That of an entity, PLAYER_START, or NONE."""
    matrix: Matrix
    """From metres to the world's metres, without shear."""
    data: ID | None
    """A light, or a mesh in metres."""
    data_name: str
    parent: "Item | None" = None
    is_wall: bool = False
    lightmap: Record | None = None
    """What its node says of the lightmap UVs that it was given."""


def without_shear(matrix: Matrix) -> Matrix:
    """The nearest that glTF's nodes can hold: the same object if it has no shear."""
    position, rotation, scale = matrix.decompose()
    plain = Matrix.LocRotScale(position, rotation.normalized(), scale)
    skewed = any((plain.col[axis] - matrix.col[axis]).length > _SKEW * scale.length for axis in range(3))
    return plain if skewed and matrix.determinant() else matrix


def read_objects(context: Context, stand_ins: StandIns) -> list[Item]:
    """In order of name. What is disabled in renders is left out, though an entity keeps its node."""
    generated = set(generated_objects(context.scene))
    owners = [obj for obj in context.view_layer.objects if obj not in generated]
    owners = [obj for obj in owners if kind_of(obj) not in _LEFT_OUT or may_instance(obj)]
    reader = _Reader(stand_ins, metres_per_unit(context.scene), set(_rendered(context.view_layer.layer_collection)))
    with _all_evaluated(context, owners, generated):
        depsgraph = context.evaluated_depsgraph_get()
        for obj in owners:
            evaluated = obj.evaluated_get(depsgraph)
            reader.add(obj, (), evaluated, evaluated.matrix_world)
        for instance in depsgraph.object_instances:
            if instance.is_instance:
                path = tuple(part for part in reversed(instance.persistent_id) if part != _END_OF_ID)
                reader.add(instance.parent.original, path, instance.object, instance.matrix_world)
    return reader.items()


def _rendered(layer: LayerCollection) -> Iterator[Object]:
    if not layer.collection.hide_render:
        yield from () if layer.exclude else layer.collection.objects
        for child in layer.children:
            yield from _rendered(child)


@contextmanager
def _all_evaluated(context: Context, owners: list[Object], generated: set[Object]) -> Iterator[None]:
    disabled = {obj for obj in bpy.data.objects if obj.hide_viewport}
    disabled.update(obj for each in bpy.data.collections if each.hide_viewport for obj in each.all_objects)
    wanted = [obj for obj in disabled - generated if kind_of(obj) not in _LEFT_OUT or may_instance(obj)]
    instancers = [obj for obj in owners if obj.type != "MESH" or may_instance(obj)]
    with revealed(context.view_layer, wanted, instancers), ExitStack() as restore:
        for obj in owners:
            for modifier in obj.modifiers if obj.type == "MESH" and obj.data.is_editmode else ():
                if not modifier.show_in_editmode:
                    modifier.show_in_editmode = True
                    restore.callback(setattr, modifier, "show_in_editmode", False)
        yield


class _Reader:
    def __init__(self, stand_ins: StandIns, scale: float, rendered: set[Object]) -> None:
        self._stand_ins, self._scale, self._rendered = stand_ins, scale, rendered
        self._items: dict[Place, Item] = {}
        self._left_out: set[Place] = set()
        self._meshes: dict[Hashable, bpy.types.Mesh] = {}

    def add(self, owner: Object, path: tuple[int, ...], evaluated: Object, matrix: Matrix) -> None:
        """Add an instance after whatever it is within."""
        source, place = evaluated.original, (owner.name_full, path)
        hosts = [(place[0], path[:depth]) for depth in reversed(range(len(path)))]
        host = next((self._items[each] for each in hosts if each in self._items), None)
        # An object puts out its own geometry as instances of itself.
        own_geometry = bool(path) and (source == owner or (host is not None and source == host.source))
        kind = "NONE" if own_geometry else kind_of(source)
        hidden = source.hide_render and owner.instance_type == "COLLECTION"
        shown = owner in self._rendered and not owner.hide_render and not hidden and self._left_out.isdisjoint(hosts)
        if kind in _LEFT_OUT or not (shown or kind in _ALWAYS_KEPT):
            self._left_out.add(place)
            return
        if not all(isfinite(number) for row in matrix for number in row):
            raise HammeriteError(f'"{owner.name}" cannot be exported: its position or scale is not a finite number')
        plain, data = without_shear(matrix), None
        if shown and evaluated.type == "LIGHT":
            data = evaluated.data.original
        elif (
            shown and evaluated.type == "MESH" and (source.show_instancer_for_render or source.instance_type == "NONE")
        ):
            data = self._mesh(evaluated, None if plain is matrix else (plain.inverted_safe() @ matrix).freeze())
        placed = plain.copy()
        placed.translation *= self._scale
        self._items[place] = Item(source, owner, kind, placed, data, (source.data or source).name, host)

    def _mesh(self, evaluated: Object, shear: Matrix | None) -> bpy.types.Mesh:
        source = evaluated.original
        materials = tuple(slot.material and slot.material.original for slot in evaluated.material_slots)
        as_modelled = source.type == "MESH" and not source.modifiers
        key = source.data if as_modelled else evaluated.data.as_pointer(), materials, shear
        if key not in self._meshes:
            mesh = self._meshes[key] = self._stand_ins.own(bpy.data.meshes.new_from_object(evaluated))
            for slot, material in enumerate(materials[: len(mesh.materials)]):
                mesh.materials[slot] = material  # an object may override its mesh's
            if shear is not None or self._scale != 1:
                mesh.transform(Matrix.Scale(self._scale, 4) @ (shear or Matrix()))
        return self._meshes[key]

    def items(self) -> list[Item]:
        """Each has the nearest of its ancestors as its parent, or else what instances it."""
        places = sorted(self._items)

        def family(place: Place) -> Hashable:
            return (place[0], place[1][:-1]) if place[1] else None

        members = {(family(place), self._items[place].source): self._items[place] for place in places}
        for place in places:
            item = self._items[place]
            ancestor = item.source.parent
            while ancestor and (family(place), ancestor) not in members:
                ancestor = ancestor.parent
            if ancestor:
                item.parent = members[family(place), ancestor]
        return [self._items[place] for place in places]
