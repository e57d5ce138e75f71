"""Asking for an opening's name, or saying why it can have none."""

from bpy.props import IntProperty, StringProperty
from bpy.types import Context, Event, Operator, UIPopupMenu

from ..reporting import reporting
from ..views.shown import shown_graph


class HAMMERITE_OT_rename_opening(Operator):
    """Give this opening a name, change it, or take it away"""

    bl_idname = "hammerite.rename_opening"
    bl_label = "Name Opening"
    bl_options = {"UNDO", "INTERNAL"}
    bl_property = "name"

    portal: IntProperty(name="Portal", description="The id of the portal", options={"HIDDEN"})
    name: StringProperty(name="Name", description="Unique in the level. Leave it empty to take the name away")

    def invoke(self, context: Context, event: Event) -> set[str]:
        from .pointing import opening_of

        graph = shown_graph(context)
        if not (opening := graph and opening_of(graph, self.portal)):
            return {"CANCELLED"}
        if not opening.aperture:
            _explain_overlap(context, opening.portal, *opening.rooms)
            return {"CANCELLED"}
        self.portal, self.name = opening.portal, opening.name
        title = " ↔ ".join(opening.rooms)
        return context.window_manager.invoke_props_dialog(self, title=title, confirm_text="Name", translate=False)

    @reporting
    def execute(self, context: Context) -> set[str]:
        from ...scene.names import name_portal
        from ..views.viewport import redraw_viewports

        name_portal(context, self.portal, self.name)
        redraw_viewports()
        return {"FINISHED"}


def _explain_overlap(context: Context, portal: int, first: str, second: str) -> None:
    def draw(menu: UIPopupMenu, _: Context) -> None:
        menu.layout.label(text=f'"{first}" and "{second}" overlap, so they are one space.', translate=False)
        menu.layout.label(text="Only rooms that meet face to face have an opening between them.")
        menu.layout.separator()
        menu.layout.operator("hammerite.trim_overlap", icon="SELECT_SUBTRACT").portal = portal

    context.window_manager.popup_menu(draw, title="An Overlap Cannot Be Named", icon="INFO")


CLASSES = (HAMMERITE_OT_rename_opening,)
