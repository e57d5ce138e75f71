"""A scene's floorplan as a file."""

from pathlib import Path

from bpy.types import Context

from ..core.io.files import write_file
from ..core.plan.svg import plan_svg
from ..core.steps import Steps, between, finish
from .rebuild import inspected_steps
from .sound.acoustics import acoustics_of
from .view_settings import cut_of


def export_floorplan(context: Context, path: Path, view: str = "TOP", overlay: str = "ROOMS") -> None:
    """Rebuild, then write the slice that the viewport shows as SVG. Problems do not stop it: it circles them."""
    finish(floorplan_steps(context, path, view, overlay))


def floorplan_steps(context: Context, path: Path, view: str = "TOP", overlay: str = "ROOMS") -> Steps[None]:
    graph = yield from between(0, 0.3, inspected_steps(context))
    acoustics = acoustics_of(graph) if overlay == "WEATHER" else None
    if draft := acoustics and acoustics.draft:
        yield from between(0.3, 0.9, draft.preparing(weather=True))
    write_file(path, plan_svg(graph, view, cut_of(context.scene, view).depth, overlay, draft).encode())
