"""The spacing of Blender's grid, which Python cannot ask for where it follows the zoom."""

from bpy.types import Context

from ...scene.units import metres_per_unit
from .sight import sight_of

_LEAST_PIXELS = 6
_FEET = (1 / 12000, 1 / 12, 1, 3, 66, 660, 5280)


def grid_step(context: Context) -> float:
    """In metres. Along an axis it is the finest that can be seen, and otherwise that of the floor."""
    overlay, view, system = context.space_data.overlay, context.region_data, context.scene.unit_settings.system
    unit = float(f"{overlay.grid_scale_unit * metres_per_unit(context.scene):.6g}")
    if view.is_perspective or not view.is_orthographic_side_view:
        return unit
    ratio = max(overlay.grid_subdivisions, 2) if system == "NONE" else 10
    steps = [unit * each for each in (_FEET if system == "IMPERIAL" else [ratio**power for power in range(-3, 5)])]
    zoom = sight_of(context).zoom
    return next((step for step in steps if step * zoom > _LEAST_PIXELS), steps[-1])
