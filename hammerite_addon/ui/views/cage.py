"""The meshes that are in Edit Mode, drawn again over the floorplan, which covers Blender's own drawing of them."""

import bmesh
import numpy as np
from bpy.types import Context

from ...core.plan.slicing import Cut
from ...scene.units import metres_per_unit
from .batches import draw_all, lines
from .sight import sight_of

_MOST_VERTICES = 5000
"""They are read for each frame. More than this would be a blot in any case."""
_DOT_PIXELS = 6


def draw_cages(context: Context, cut: Cut) -> None:
    theme, sight = context.preferences.themes[0].view_3d, sight_of(context)
    colours = np.array([(*theme.vertex, 1), (*theme.vertex_select, 1)])
    half_a_dot = np.outer((-0.5, 0.5), np.eye(3)[cut.across[0]]) * _DOT_PIXELS * sight.ui_scale / sight.zoom
    for obj in context.objects_in_mode:
        mesh = bmesh.from_edit_mesh(obj.data)
        if len(mesh.verts) > _MOST_VERTICES:
            continue
        # The selected come last, since in a plan they lie over others.
        corners = sorted((each for each in mesh.verts if not each.hide), key=lambda each: each.select)
        edges = sorted((each for each in mesh.edges if not each.hide), key=lambda each: each.select)
        matrix, scale = obj.matrix_world, metres_per_unit(context.scene)
        ends = np.array([matrix @ end.co for edge in edges for end in edge.verts]) * scale
        dots = np.reshape([matrix @ each.co for each in corners], (-1, 1, 3)) * scale + half_a_dot
        draw_all(
            [
                lines(ends, colours[[int(each.select) for each in edges]], 1.5),
                lines(dots, colours[[int(each.select) for each in corners]], _DOT_PIXELS),
            ]
        )
