"""The fix for each kind of problem that has one."""

from collections.abc import Callable
from typing import NamedTuple

import bmesh
from bpy.types import Context

from ..core.geometry.tolerances import TOUCH
from ..core.modelling.idle_solids import NO_WALL, is_outranked
from ..core.modelling.passages import order_above_solids
from ..core.problems.diagnostics import Diagnostic
from ..core.problems.errors import HammeriteError
from ..core.steps import Steps, finish
from .finding.leaks import find_again
from .finding.problems import divide_room
from .modelling.editing import brush_to_edit, is_closed, read_bmesh, to_metres, write_bmesh
from .modelling.snapping import snap_to_neighbour
from .names import forget_name, forget_names
from .rebuild import rebuild
from .sync.reader import source_of


class Fix(NamedTuple):
    label: str
    description: str
    apply: Callable[[Context, Diagnostic], Steps[object] | None]
    """One that takes long returns its steps."""
    suits: Callable[[Diagnostic], bool] = lambda _: True


def fix_for(diagnostic: Diagnostic) -> Fix | None:
    fix = FIXES.get(diagnostic.code)
    return fix if fix and fix.suits(diagnostic) else None


def fix_problem(context: Context, diagnostic: Diagnostic) -> None:
    """The diagnostic must be one of the current graph's."""
    finish(fixing_steps(context, diagnostic))


def fixing_steps(context: Context, diagnostic: Diagnostic) -> Steps[None]:
    if (fix := fix_for(diagnostic)) is None:
        raise HammeriteError("That problem has no automatic fix")
    yield from fix.apply(context, diagnostic) or ()


def _has_remedy(problem: Diagnostic) -> bool:
    return problem.remedy is not None


def _abut(context: Context, problem: Diagnostic) -> None:
    assert problem.remedy is not None
    face = [at - move / 2 for at, move in zip(problem.position, problem.remedy, strict=True)]
    snap_to_neighbour(context, problem.brushes[0], face, problem.remedy, problem.brushes[1])


def _raise_order(context: Context, problem: Diagnostic) -> None:
    brush_to_edit(context.scene, problem.brushes[0]).hammerite.order = order_above_solids(rebuild(context))


def _make_solid(context: Context, problem: Diagnostic) -> None:
    settings = brush_to_edit(context.scene, problem.brushes[0]).hammerite
    around = source_of(context.scene, problem.brushes[1])
    settings.kind, settings.order = "SOLID", max(settings.order, around.hammerite.order if around else 0)


def _close_mesh(context: Context, problem: Diagnostic) -> None:
    obj = brush_to_edit(context.scene, problem.brushes[0])
    mesh, reach = read_bmesh(obj), TOUCH / max(to_metres(context.scene, obj).to_scale().length, 1e-9)
    bmesh.ops.remove_doubles(mesh, verts=[vertex for vertex in mesh.verts if vertex.is_boundary], dist=reach)
    bmesh.ops.holes_fill(mesh, edges=mesh.edges[:], sides=0)
    if obj.modifiers or not is_closed(mesh):
        cause = "a modifier may be the cause" if obj.modifiers else "it has stray faces"
        raise HammeriteError(f'Filling holes would not close "{obj.name}": {cause}')
    bmesh.ops.recalc_face_normals(mesh, faces=mesh.faces[:])
    write_bmesh(obj, mesh)


def _forget_name(context: Context, problem: Diagnostic) -> None:
    forget_name(context, problem.subject)


def _forget_dropped_name(context: Context, problem: Diagnostic) -> None:
    forget_names(context, {problem.subject}, dropped=True)


_FIND_AGAIN = Fix("Find Rooms", "Find the rooms that the level's walls make now", find_again)
FIXES = {
    "rooms-nearly-touch": Fix("Close Gap", "Move the smaller room's wall onto the other's", _abut, _has_remedy),
    "thin-overlap": Fix("Trim Overlap", "Move the smaller room's wall back, so that the two abut", _abut, _has_remedy),
    "air-filled": Fix("Raise Order", "Raise the brush's order, so that it cuts through the solids", _raise_order),
    "room-swallowed": Fix("Make Solid", "Turn the inner brush into a solid that stands in the room", _make_solid),
    NO_WALL: Fix("Raise Order", "Raise the solid's order to that of the room", _make_solid, is_outranked),
    "roofed-exterior": Fix("Find Rooms", "Divide the brush into the rooms that its solids make", divide_room),
    "leak": _FIND_AGAIN,
    "rooms-out-of-date": _FIND_AGAIN,
    "open-brush": Fix("Fill Holes", "Weld the mesh's open edges, and fill the holes that remain", _close_mesh),
    "name-without-opening": Fix("Forget Name", "Stop keeping the name for its opening's return", _forget_name),
    "name-taken": Fix("Leave Unnamed", "Accept that this opening has no name", _forget_dropped_name),
}
