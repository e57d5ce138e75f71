"""Between the scene's units and metres."""

from bpy.types import Scene


def metres_per_unit(scene: Scene) -> float:
    """Blender ignores the unit scale when the scene has no unit system. It stores 0.01 as 0.00999999977."""
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")
