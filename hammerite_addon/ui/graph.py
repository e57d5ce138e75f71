"""The operators that build the graph and name its openings."""

from __future__ import annotations

from bpy.props import IntProperty, StringProperty
from bpy.types import Context, Event, Operator

from ..scene.background import Running
from ..scene.names import name_portal
from ..scene.rebuild import Job, begin, finish
from .reporting import reporting

_QUICK = 0.2
"""Seconds to wait for a carve before showing its progress."""


class HAMMERITE_OT_rebuild_audio_graph(Operator):
    """Carve the brushes that have changed into rooms and portals, and update the shell"""

    bl_idname = "hammerite.rebuild_audio_graph"
    bl_label = "Rebuild Audio Graph"
    bl_options = {"REGISTER", "UNDO"}

    @reporting
    def execute(self, context: Context) -> set[str]:
        job = begin(context)
        job.run()
        return self._finish(context, job)

    def invoke(self, context: Context, event: Event) -> set[str]:
        return self._start(context)

    @reporting
    def _start(self, context: Context) -> set[str]:
        self._running = Running(begin(context))
        if self._running.ends_within(_QUICK):
            return self._collect(context)
        manager = context.window_manager
        self._timer = manager.event_timer_add(0.05, window=context.window)
        manager.progress_begin(0, 100)
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type == "ESC":
            self.cancel(context)
            return {"CANCELLED"}
        if self._running.ends_within(0):
            self.cancel(context)
            return self._collect(context)
        context.window_manager.progress_update(100 * self._running.share)
        context.workspace.status_text_set(f"Carving: {self._running.share:.0%}    Esc to cancel")
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        self._running.stop()
        context.window_manager.event_timer_remove(self._timer)
        context.window_manager.progress_end()
        if context.workspace:
            context.workspace.status_text_set(None)

    @reporting
    def _collect(self, context: Context) -> set[str]:
        return self._finish(context, self._running.finished_job())

    def _finish(self, context: Context, job: Job) -> set[str]:
        graph = finish(context, job)
        errors = [each.message for each in graph.diagnostics if each.severity == "error"]
        if errors:
            more = f" There are {len(errors) - 1} more errors." if len(errors) > 1 else ""
            self.report({"WARNING"}, f"Skipped: {errors[0]}{more}")
        else:
            self.report({"INFO"}, f"Rooms: {len(graph.rooms):,}. Portals: {len(graph.portals):,}.")
        return {"FINISHED"}


class HAMMERITE_OT_name_portal(Operator):
    """Name an opening, so that doors and navigation can refer to it"""

    bl_idname = "hammerite.name_portal"
    bl_label = "Name Opening"
    bl_options = {"REGISTER", "UNDO"}

    portal: IntProperty(name="Portal", description="The id of the aperture")
    name: StringProperty(name="Name", description="Unique in the level. Leave it empty to take the name away")

    @reporting
    def execute(self, context: Context) -> set[str]:
        name_portal(context, self.portal, self.name)
        return {"FINISHED"}


CLASSES = (HAMMERITE_OT_rebuild_audio_graph, HAMMERITE_OT_name_portal)
