"""A scene's floorplan as a file."""

from pathlib import Path

from bpy.types import Context

from ..core.io.files import write_file
from ..core.plan.svg import plan_svg
from .rebuild import rebuild
from .view_settings import cut_of


def export_floorplan(context: Context, path: Path, view: str = "TOP", overlay: str = "ROOMS") -> None:
    """Rebuild, then write the slice that the viewport shows as SVG. Problems do not stop it: it circles them."""
    graph = rebuild(context)
    write_file(path, plan_svg(graph, view, cut_of(context.scene, view).depth, overlay).encode())
