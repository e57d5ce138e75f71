"""Drawing what a tool is about to do."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import gpu
from bpy.types import Context
from mathutils import Matrix

from ...core.arrays.indexing import Array
from ...scene.units import metres_per_unit
from ..views.batches import draw_all, lines
from ..views.labels import WHITE, draw_tip

Pixel = Sequence[float]
_LINE = (1.0, 0.9, 0.2, 1.0)
_CASING = (0.0, 0.0, 0.0, 0.6)
_REFUSAL = (1.0, 0.75, 0.6, 1.0)


class Proposal(NamedTuple):
    """What a stroke would do. Without settings it would do nothing, and the text may say why."""

    text: str = ""
    segments: Array | None = None
    """(n, 2, 3), in metres."""
    settings: dict[str, Any] | None = None
    """The operator's properties."""


def draw_proposal(context: Context, proposal: Proposal, mouse: Pixel, in_window: bool) -> None:
    """For a stage that draws in the region's pixels or, as a cursor does, in the window's."""
    region = context.region
    with gpu.matrix.push_pop():
        if in_window:
            gpu.matrix.translate((region.x, region.y))
        if proposal.segments is not None:
            _draw_segments(context, proposal.segments)
        if proposal.text:
            colour = _REFUSAL if proposal.settings is None else WHITE
            rows = proposal.text.replace(". ", ".\n").splitlines()
            draw_tip(context, rows, mouse[0] - region.x, mouse[1] - region.y, colour)


def _draw_segments(context: Context, segments: Array) -> None:
    half = context.region.width / 2, context.region.height / 2
    to_pixels = Matrix.Translation((*half, 0)) @ Matrix.Diagonal((*half, 1, 1))
    to_clip = gpu.matrix.get_projection_matrix() @ gpu.matrix.get_model_view_matrix() @ to_pixels
    to_clip[2] = (0, 0, 1, 0)  # the view's own depth, so that lines end at its near plane
    with gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        gpu.matrix.load_projection_matrix(to_clip @ context.region_data.perspective_matrix)
        gpu.matrix.load_matrix(Matrix.Scale(1 / metres_per_unit(context.scene), 4))
        gpu.state.blend_set("ALPHA")
        draw_all([lines(segments, _CASING, 4), lines(segments, _LINE, 2)])
        gpu.state.blend_set("NONE")
