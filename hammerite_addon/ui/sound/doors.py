"""Each door's leaf, over the overlay: a panel in 3D, and a bar on a floorplan."""

from bpy.types import Context

from ...core.geometry.boxes import bounds
from ...core.level.graph import Graph
from ...core.plan.doors import shut_parts
from ...core.plan.palette import DOOR
from ...core.plan.slicing import Cut, polygons_under
from ..views.batches import Shape, draw_all, faces, in_level, rings
from ..views.memo import remembered
from ..views.shown import shown_cut, shown_cutaway


def draw_doors(context: Context, graph: Graph) -> None:
    cut = shown_cut(context)
    if cut or context.scene.hammerite.view.show_tint:
        with in_level(context, hidden_by_walls=cut is None):
            draw_all(_shapes(graph, cut, shown_cutaway(context)))


@remembered(4)
def _shapes(graph: Graph, cut: Cut | None, cutaway: Cut | None) -> list[Shape]:
    leaves = shut_parts(graph)
    if cut is None:
        return [faces(polygons_under(leaves, cutaway)[0] if cutaway else leaves, (*DOOR.colour[:3], 0.85))]
    return [rings(leaves[cut.meets(bounds(leaves))], DOOR.colour, DOOR.width)]
