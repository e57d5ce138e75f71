"""Making brushes, and changing the settings of many at once."""

from collections.abc import Iterable, Sequence

import bpy
from bpy.types import Collection, Context, Object

from ...core.problems.errors import HammeriteError
from ..kinds import BRUSH_KINDS, kind_of
from ..objects import collection_for
from ..storage.generated import generated_objects
from .orders import raise_to_fill

SETTINGS = {
    "FILL": ("kind",),
    "ORDER": ("order",),
    "LIGHTING": ("lighting",),
    "AUDIO": ("zone", "exposure", "excluded", "override_reverb", "reverb"),
    "UVS": ("own_uvs",),
}


def make_brush(
    name: str,
    vertices: Sequence[Sequence[float]],
    faces: Sequence[Sequence[int]],
    kind: str = "AIR",
    collection: Collection | None = None,
) -> Object:
    """The vertices are in the scene's units. It goes into the active collection unless one is given."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices, [], faces)
    obj = bpy.data.objects.new(name, mesh)
    obj.hammerite.kind = kind
    (collection or collection_for(bpy.context)).objects.link(obj)
    return obj


def editable_brushes(objects: Iterable[Object]) -> list[Object]:
    return [obj for obj in objects if kind_of(obj) in BRUSH_KINDS and obj.is_editable]


def is_opening(obj: Object) -> bool:
    """Whether it was made by Cut Opening, or copied from one that was."""
    return kind_of(obj) == "AIR" and obj.type == "MESH" and obj.data.is_property_set("hammerite")


def is_kept_fitted(obj: Object) -> bool:
    """A mesh that the user has remodelled, shares or is editing is left alone."""
    if not (is_opening(obj) and obj.is_editable):
        return False
    mesh, settings = obj.data, obj.hammerite.modelling.opening
    ours = len(mesh.vertices) == mesh.hammerite.vertex_count and mesh.users == 1 and not mesh.shape_keys
    return bool(settings.fitted and ours and mesh.is_editable and not mesh.is_editmode and not obj.hide_viewport)


def set_kind(context: Context, objects: Iterable[Object], kind: str) -> list[Object]:
    """Turn meshes into brushes, or with NONE turn brushes back. Return those that it applied to."""
    generated = {obj for scene in bpy.data.scenes for obj in generated_objects(scene)}
    allowed = BRUSH_KINDS if kind == "NONE" else ("NONE", *BRUSH_KINDS)
    chosen = [
        obj
        for obj in objects
        if kind_of(obj) in allowed and (obj.type == "MESH" or kind_of(obj) != "NONE")
        if obj.is_editable and obj not in generated
    ]
    if not chosen:
        raise HammeriteError("Select some brushes first" if kind == "NONE" else "Select some meshes first")
    if kind == "SOLID":
        raise_to_fill(context, chosen)
    for obj in chosen:
        obj.hammerite.kind = kind
    return chosen


def copy_settings(source: Object, objects: Iterable[Object], groups: Iterable[str]) -> None:
    """Give the brushes among the objects these groups of ``SETTINGS`` from the source."""
    values = {name: getattr(source.hammerite, name) for group in groups for name in SETTINGS[group]}
    for obj in editable_brushes(objects):
        if obj != source:
            for name, value in values.items():
                setattr(obj.hammerite, name, value)
