"""What a viewport or a panel has to show. Asking costs next to nothing in a scene without a graph."""

from __future__ import annotations

import numpy as np
from bpy.types import Context, RegionView3D

from ...core.level.graph import Graph
from ...core.plan.sky import SkyChain, sky_chain
from ...core.plan.slicing import Cut
from ...core.plan.storeys import Storey, storeys
from ...scene.record.entries import has_graph
from ...scene.storage.builds import current_graph
from ...scene.sync.reader import keys_of
from ...scene.view_settings import cut_of
from .memo import remembered

PORTALS_TOOL = "hammerite.audio_portals"
TEXTURE_TOOL, ALIGN_TOOL = "hammerite.texture_tool", "hammerite.align_tool"
MOST_ROOMS_EXPLAINED = 3
_VIEWS = ("SIDE", "FRONT", "TOP")
_ALIGNED = 0.99999


def shown_graph(context: Context) -> Graph | None:
    if not has_graph(context.scene):
        return None

    return current_graph(context.scene)


def plan_view(context: Context, view: RegionView3D | None = None) -> str | None:
    """TOP, FRONT or SIDE if the view shows a floorplan: it is orthographic, and looks either way along an axis."""
    view, settings = view or context.region_data, context.scene.hammerite.view
    if view.view_perspective != "ORTHO" or settings.overlay == "NONE" or not settings.show_floorplan:
        return None
    return next((name for name, part in zip(_VIEWS, view.view_matrix[2], strict=False) if abs(part) > _ALIGNED), None)


def shown_cut(context: Context) -> Cut | None:
    view = plan_view(context)
    return cut_of(context.scene, view) if view else None


def is_cut_away(view: RegionView3D) -> bool:
    """Whether its clipping region is the cutaway, and not one that the user drew."""
    return bool(view.use_clip_planes and view.clip_planes[0][:3] == (0, 0, -1) and view.clip_planes[1][:3] == (0, 0, 1))


def can_cut_away(context: Context) -> bool:
    """Blender's render engines take no notice of a clipping region."""
    return context.space_data.shading.type in ("SOLID", "WIREFRAME")


def shown_cutaway(context: Context) -> Cut | None:
    """The slice above which the view shows nothing."""
    return cut_of(context.scene, "TOP") if is_cut_away(context.region_data) and can_cut_away(context) else None


def movable_cut(context: Context) -> Cut | None:
    """The floorplan's slice, or else the cutaway's."""
    return shown_cut(context) or shown_cutaway(context)


@remembered()
def storeys_of(graph: Graph | None) -> list[Storey]:
    return storeys(graph)


def tool_in_use(context: Context) -> str:
    """Its id in the toolbar."""
    tool = context.workspace.tools.from_space_view3d_mode(context.mode)
    return tool.idname if tool else ""


def is_naming(context: Context) -> bool:
    return tool_in_use(context) == PORTALS_TOOL


def is_texturing(context: Context) -> bool:
    return tool_in_use(context) in (TEXTURE_TOOL, ALIGN_TOOL)


def shows_opening_names(context: Context) -> bool:
    settings = context.scene.hammerite.view
    return (settings.overlay != "NONE" and settings.show_names) or is_naming(context)


def active_rooms(context: Context, graph: Graph) -> tuple[int, ...]:
    """The rows of the rooms that the active object made, the biggest first."""
    obj = context.active_object
    return _rooms_of(graph, tuple(keys_of(context.scene, obj))) if obj else ()


@remembered(2)
def _rooms_of(graph: Graph, keys: tuple[int, ...]) -> tuple[int, ...]:
    rows = np.flatnonzero(np.isin(graph.rooms.brush, keys))
    return tuple(rows[np.lexsort((graph.rooms.id[rows], -graph.rooms.volume[rows]))].tolist())


@remembered(2 * MOST_ROOMS_EXPLAINED)
def chain_of(graph: Graph, room: int) -> SkyChain:
    return sky_chain(graph, room)
