"""How a scene's graph is shown. Files store enum numbers, so those never change."""

from __future__ import annotations

from dataclasses import dataclass, field

from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty
from bpy.types import PropertyGroup, Scene

from ..core.level.graph import Graph
from ..core.plan.palette import OVERLAYS
from ..core.plan.slicing import Cut, best_depth
from .session import session
from .storage.builds import current_graph
from .units import metres_per_unit

OVERLAY_ITEMS = [(key, each.label, each.description, each.number) for key, each in OVERLAYS.items()]
VIEW_ITEMS = [
    ("TOP", "Top", "A slice across Z, seen from above", 0),
    ("FRONT", "Front", "A slice across Y, seen from the front", 1),
    ("SIDE", "Side", "A slice across X, seen from the right", 2),
]


@dataclass
class _BestDepths:
    graph: Graph | None = None
    by_view: dict[str, float] = field(default_factory=dict)


def slice_of(scene: Scene, view: str) -> SliceSettings:
    return getattr(scene.hammerite.view, view.lower())


def cut_of(scene: Scene, view: str) -> Cut:
    """Where the floorplan of the TOP, FRONT or SIDE view slices the level."""
    # Rounding undoes Blender's single precision, so that a depth typed as 2.1 is that.
    return Cut(view, float(f"{slice_of(scene, view).depth * metres_per_unit(scene):.7g}"))


def _get_depth(settings: TopSlice | FrontSlice | SideSlice) -> float:
    return settings.chosen_depth if settings.is_chosen else _automatic_depth(settings.id_data, settings.view)


def _automatic_depth(scene: Scene, view: str) -> float:
    graph = current_graph(scene)
    if graph is None:
        return 0.0
    known = session.of_scene(scene, _BestDepths)
    if known.graph is not graph:
        known.graph, known.by_view = graph, {}
    if view not in known.by_view:
        known.by_view[view] = best_depth(graph, view)
    return known.by_view[view] / metres_per_unit(scene)


def _set_depth(settings: SliceSettings, depth: float) -> None:
    settings.chosen_depth, settings.is_chosen = depth, True


def _is_automatic(settings: SliceSettings) -> bool:
    return not settings.is_chosen


def _set_automatic(settings: SliceSettings, automatic: bool) -> None:
    settings.chosen_depth, settings.is_chosen = settings.depth, not automatic


class SliceSettings:
    view = ""
    is_chosen: BoolProperty(options={"HIDDEN"})
    chosen_depth: FloatProperty(options={"HIDDEN"})
    depth: FloatProperty(
        name="Slice Depth",
        description="Where the floorplan slices the level, along the axis that the view looks down",
        subtype="DISTANCE",
        step=10,
        precision=3,
        get=_get_depth,
        set=_set_depth,
    )
    automatic: BoolProperty(
        name="Automatic",
        description="Slice where the most rooms and openings are",
        get=_is_automatic,
        set=_set_automatic,
        options=set(),
    )


class TopSlice(SliceSettings, PropertyGroup):
    view = "TOP"


class FrontSlice(SliceSettings, PropertyGroup):
    view = "FRONT"


class SideSlice(SliceSettings, PropertyGroup):
    view = "SIDE"


class ViewSettings(PropertyGroup):
    overlay: EnumProperty(
        name="Overlay",
        description="What the colours of rooms stand for",
        items=[("NONE", "No Overlay", "Draw nothing over the level", 0), *OVERLAY_ITEMS],
        default="ROOMS",
    )
    opacity: FloatProperty(
        name="Opacity",
        description="How strongly the overlay colours the floorplan. Walls are tinted more lightly",
        default=0.75,
        min=0,
        max=1,
        subtype="FACTOR",
    )
    show_floorplan: BoolProperty(
        name="Floorplan", description="Draw a slice through the rooms in top, front and side views", default=True
    )
    show_tint: BoolProperty(name="Tint Walls", description="Colour the rooms' walls in every other view", default=True)
    show_names: BoolProperty(
        name="Names", description="Write the names of openings, and on the floorplan those of rooms", default=True
    )
    show_problems: BoolProperty(name="Problems", description="Circle each warning and error", default=True)
    show_legend: BoolProperty(name="Legend", description="Explain the colours in a corner of the view", default=True)
    show_sky_chain: BoolProperty(
        name="Show the Way to the Sky",
        description="Draw the chain of openings through which the active brush's rooms reach the sky",
    )
    top: PointerProperty(type=TopSlice)
    front: PointerProperty(type=FrontSlice)
    side: PointerProperty(type=SideSlice)


CLASSES = (TopSlice, FrontSlice, SideSlice, ViewSettings)
