"""The buttons that fix problems."""

from math import dist
from typing import Any

from bpy.props import FloatVectorProperty, IntProperty, StringProperty
from bpy.types import Context, Operator

from ...core.problems.errors import HammeriteError
from ...core.steps import Steps
from ...scene.fixes import FIXES, fixing_steps
from ...scene.modelling.clipping import trim_overlap
from ...scene.rebuild import rebuild
from ..sliced import Sliced
from .base import HIDDEN, ObjectEdit


class HAMMERITE_OT_fix_problem(Sliced, Operator):
    bl_idname = "hammerite.fix_problem"
    bl_label = "Fix Problem"
    bl_options = {"REGISTER", "UNDO", "INTERNAL"}
    doing = "Fixing"

    code: StringProperty(name="Code", description="The kind of problem", options=HIDDEN)
    message: StringProperty(name="Message", description="The problem's message; empty for any", options=HIDDEN)
    position: FloatVectorProperty(name="Position", description="Of those, fix the one nearest here", options=HIDDEN)

    @classmethod
    def description(cls, _: Context, properties: Any) -> str:
        return FIXES[properties.code].description if properties.code in FIXES else "Fix a problem with the level"

    def steps(self, context: Context) -> Steps[set[str]]:
        problems = rebuild(context).diagnostics
        alike = [each for each in problems if each.code == self.code and self.message in ("", each.message)]
        if not alike:
            raise HammeriteError("The level no longer has that problem")
        yield from fixing_steps(context, min(alike, key=lambda each: dist(each.position, self.position)))
        rebuild(context)
        return {"FINISHED"}


class HAMMERITE_OT_trim_overlap(ObjectEdit, Operator):
    """Take the shared space away from the smaller room, so that the two abut and their opening can be named"""

    bl_idname = "hammerite.trim_overlap"
    bl_label = "Trim Overlap"
    bl_options = {"REGISTER", "UNDO", "INTERNAL"}

    portal: IntProperty(name="Portal", description="The id of the overlap", options=HIDDEN)

    def act(self, context: Context) -> None:
        trim_overlap(context, self.portal)
        rebuild(context)


CLASSES = (HAMMERITE_OT_fix_problem, HAMMERITE_OT_trim_overlap)
