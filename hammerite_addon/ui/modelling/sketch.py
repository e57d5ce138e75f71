"""Drawing what a tool is about to do."""

import gpu
import numpy as np
from bpy.types import Context
from mathutils import Matrix

from ...core.arrays.indexing import Array
from ...scene.units import metres_per_unit
from ..views.batches import Batch, draw_all, lines
from ..views.labels import WHITE, draw_tip
from ..views.sight import sight_of
from .pointer import in_region, pixel_size
from .strokes import Pixel, Proposal
from .typed import TypedLengths

_LINE = (1.0, 0.9, 0.2, 1.0)
_GUIDE = (0.3, 0.95, 1.0, 0.9)
_CASING = (0.0, 0.0, 0.0, 0.6)
_REFUSAL = (1.0, 0.75, 0.6, 1.0)
_CROSS_PIXELS = 14


def wire(vertices: Array, faces: list[list[int]]) -> Array:
    return vertices[[(face[corner - 1], vertex) for face in faces for corner, vertex in enumerate(face)], :]


def swept(edges: Array, moves: Array) -> Array:
    """Edges where they are and where they would be, and the ways of their corners."""
    return np.concatenate([edges, edges + moves, np.stack([edges, edges + moves], axis=2)[:, 0]])


def cross_at(context: Context, point: Array, axes: Array) -> Array:
    return point + np.stack([axes, -axes], axis=1) * _CROSS_PIXELS * pixel_size(context, point)


def draw_proposal(context: Context, proposal: Proposal, mouse: Pixel, typed: TypedLengths, in_window: bool) -> None:
    """For a stage that draws in the region's pixels or, as a cursor does, in the window's."""
    batches = [] if proposal.guides is None else [lines(proposal.guides, _GUIDE, 1.2)]
    if proposal.segments is not None:
        batches += [lines(proposal.segments, _CASING, 4), lines(proposal.segments, _LINE, 2)]
    rows = [typed.shown(context.scene, proposal.lengths)] if proposal.lengths else []
    rows += proposal.text.replace(". ", ".\n").splitlines()
    with gpu.matrix.push_pop():
        if in_window:
            gpu.matrix.translate((context.region.x, context.region.y))
        if batches:
            _draw_in_level(context, batches)
        if rows:
            refused = proposal.settings is None and proposal.next_stage is None
            draw_tip(context, rows, *in_region(context, mouse), _REFUSAL if refused else WHITE)


def draw_handles(context: Context, points: Array) -> None:
    """Dots to take hold of, at points in metres. For the ``POST_PIXEL`` stage."""
    sight = sight_of(context)
    pixels, depths = sight.project(points)
    middles, across = (
        np.pad(pixels[depths > 0], ((0, 0), (0, 1)))[:, None],
        np.outer((-0.5, 0.5), (sight.ui_scale, 0, 0)),
    )
    gpu.state.blend_set("ALPHA")
    draw_all([lines(middles + size * across, colour, size) for size, colour in ((12, _CASING), (8, _LINE))])
    gpu.state.blend_set("NONE")


def _draw_in_level(context: Context, batches: list[Batch]) -> None:
    half = context.region.width / 2, context.region.height / 2
    to_pixels = Matrix.Translation((*half, 0)) @ Matrix.Diagonal((*half, 1, 1))
    to_clip = gpu.matrix.get_projection_matrix() @ gpu.matrix.get_model_view_matrix() @ to_pixels
    to_clip[2] = (0, 0, 1, 0)  # the view's own depth, so that lines end at its near plane
    with gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        gpu.matrix.load_projection_matrix(to_clip @ context.region_data.perspective_matrix)
        gpu.matrix.load_matrix(Matrix.Scale(1 / metres_per_unit(context.scene), 4))
        gpu.state.blend_set("ALPHA")
        draw_all(batches)
        gpu.state.blend_set("NONE")
