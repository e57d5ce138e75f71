"""Keeping outer walls from hiding the level, by leaving out those that are seen from behind."""

import bpy
from bpy.types import Material, Scene


def see_inside(enable: bool = True) -> None:
    """In every 3D view, leave out the walls that are seen from behind, and show textures and the wire's colours."""
    for area in (area for screen in bpy.data.screens for area in screen.areas if area.type == "VIEW_3D"):
        shading = area.spaces.active.shading
        shading.show_backface_culling = enable
        if enable:
            shading.wireframe_color_type = "OBJECT"
            if shading.type == "SOLID" and shading.color_type == "MATERIAL":
                shading.color_type = "TEXTURE"


def two_sided_materials(scene: Scene) -> list[Material]:
    """The shell's materials that hide the level in Material Preview, where each material has its own say."""
    used = {material for part in scene.hammerite.parts if part.object for material in part.object.data.materials}
    return [each for each in used if each and each.is_editable and not each.use_backface_culling]
