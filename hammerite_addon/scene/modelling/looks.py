"""Keeping brushes and outer walls from hiding the level."""

import json

import bpy
from bpy.types import Material, Object, Scene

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


def see_inside(enable: bool = True) -> None:
    """In every 3D view, leave out the walls that are seen from behind, and show textures and the wire's colours."""
    for area in (area for screen in bpy.data.screens for area in screen.areas if area.type == "VIEW_3D"):
        shading = area.spaces.active.shading
        shading.show_backface_culling = enable
        if enable:
            shading.wireframe_color_type = "OBJECT"
            if shading.type == "SOLID" and shading.color_type == "MATERIAL":
                shading.color_type = "TEXTURE"


def wall_material(name: str) -> Material:
    """A new material, through which the level can be looked into from outside."""
    material = bpy.data.materials.new(name)
    material.use_backface_culling = True
    return material


def two_sided_materials(scene: Scene) -> list[Material]:
    """The shell's materials that hide the level in Material Preview, where each material has its own say."""
    used = {material for part in scene.hammerite.parts if part.object for material in part.object.data.materials}
    return [each for each in used if each and each.is_editable and not each.use_backface_culling]
