"""How brushes and new materials look, so that they do not hide the level."""

import json

import bpy
from bpy.types import Material, Object

_COLOURS = {"AIR": (0.04, 0.4, 1.0, 1.0), "SOLID": (1.0, 0.05, 0.08, 1.0)}
_PASSAGE_COLOUR = (0.05, 1.0, 0.15, 1.0)
_RAYS = ("camera", "diffuse", "glossy", "transmission", "volume_scatter", "shadow")
# A rendered viewport goes by the rays, and a final render by hide_render.
_LOOK = {"display_type": "WIRE", "hide_render": True, **{f"visible_{ray}": False for ray in _RAYS}}


def dress(obj: Object) -> None:
    """Show a brush as coloured wire, and keep it out of renders."""
    settings = obj.hammerite
    if not settings.modelling.former_look:
        former = {name: getattr(obj, name) for name in _LOOK}
        settings.modelling.former_look = json.dumps({**former, "color": obj.color[:]})
        _apply(obj, _LOOK)
    obj.color = _PASSAGE_COLOUR if settings.passage and settings.kind == "AIR" else _COLOURS[settings.kind]


def undress(obj: Object) -> None:
    """Give back the look that an object had before it became a brush."""
    settings = obj.hammerite.modelling
    if settings.former_look:
        _apply(obj, json.loads(settings.former_look))
        settings.former_look = ""


def _apply(obj: Object, look: dict[str, object]) -> None:
    for name, value in look.items():
        setattr(obj, name, value)


def wall_material(name: str) -> Material:
    """A new material, through which the level can be looked into from outside."""
    material = bpy.data.materials.new(name)
    material.use_backface_culling = True
    return material
