"""Where the tools are found: the sidebar's Tools panel, and Blender's Object and Face menus."""

import bpy
from bpy.props import StringProperty
from bpy.types import Context, Menu, Operator, OperatorProperties, Panel, UILayout, WorkSpaceTool

from ..views.sidebar import Order, Sidebar
from .align import AlignTool
from .brushes import sees_inside
from .clip import ClipTool
from .draw import DrawTool
from .opening import OpeningTool
from .resize import ResizeTool
from .snap import SnapTool
from .texture import TextureTool

_TOOLS = (
    (DrawTool, "GREASEPENCIL"),
    (ResizeTool, "MOD_LENGTH"),
    (OpeningTool, "MOD_BOOLEAN"),
    (ClipTool, "MOD_BEVEL"),
    (TextureTool, "TEXTURE"),
    (AlignTool, "UV"),
    (SnapTool, "SNAP_ON"),
)
_IN_MENU = ("draw", "resize", "cut_opening", "cut_well", "clip", "snap_wall", "texture_wall", "drag_texture")


class HAMMERITE_PT_tools(Sidebar, Panel):
    bl_label = "Tools"
    bl_order = Order.TOOLS

    def draw(self, context: Context) -> None:
        layout = self.layout
        if context.mode == "OBJECT":
            row = layout.row()
            row.menu("HAMMERITE_MT_add", text="Add", icon="ADD")
            row.operator_menu_enum("hammerite.set_kind", "kind", icon="FILE_REFRESH")
            _draw_tools(layout, context)
        else:
            layout.operator("hammerite.snap_faces", icon="SNAP_ON")
        row = layout.grid_flow(row_major=True, columns=2, even_columns=True)
        sky = row.row(align=True)
        sky.operator("hammerite.mark_sky", icon="LIGHT_SUN")
        sky.operator("hammerite.mark_sky", text="", icon="X").clear = True
        inside = sees_inside(context)
        row.operator("hammerite.see_inside", icon="XRAY", depress=inside).enable = not inside


def _draw_tools(layout: UILayout, context: Context) -> None:
    """A button for each tool of the toolbar, which also puts it down, and its settings if the header hides them."""
    in_use: WorkSpaceTool | None = context.workspace.tools.from_space_view3d_mode(context.mode)
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    for tool, icon in _TOOLS:
        used = in_use is not None and in_use.idname == tool.bl_idname
        button = grid.operator("hammerite.use_tool", text=tool.bl_label, icon=icon, depress=used)
        button.tool = "builtin.select_box" if used else tool.bl_idname
        if used and hasattr(tool, "draw_settings") and not context.space_data.show_region_tool_header:
            tool.draw_settings(context, layout.box().column(), in_use)
    grid.operator("hammerite.find_rooms", icon="VIEWZOOM")


class HAMMERITE_OT_use_tool(Operator):
    bl_idname = "hammerite.use_tool"
    bl_label = "Use Tool"
    bl_options = {"INTERNAL"}

    tool: StringProperty(name="Tool", description="Its id in the toolbar")

    @classmethod
    def description(cls, _: Context, properties: OperatorProperties) -> str:
        """The reason for this operator: Blender's own has one tooltip for all tools."""
        descriptions = {tool.bl_idname: tool.bl_description for tool, _ in _TOOLS}
        return descriptions.get(properties.tool) or "Put this tool down, and go back to selecting"

    def execute(self, _: Context) -> set[str]:
        return set(bpy.ops.wm.tool_set_by_id(name=self.tool))


class HAMMERITE_MT_edit(Menu):
    bl_label = "Hammerite"
    bl_description = "Shape brushes, and change their settings"

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        if context.mode == "OBJECT":
            layout.operator_menu_enum("hammerite.set_kind", "kind")
            layout.operator("hammerite.copy_settings")
            layout.operator("hammerite.find_rooms")
            layout.separator()
            for name in _IN_MENU:
                layout.operator(f"hammerite.{name}")
        else:
            layout.operator("hammerite.snap_faces")
        layout.separator()
        layout.operator("hammerite.mark_sky")
        layout.operator("hammerite.mark_sky", text="Clear Sky").clear = True


def _draw_in_menu(menu: Menu, _: Context) -> None:
    menu.layout.separator()
    menu.layout.menu(HAMMERITE_MT_edit.__name__)


CLASSES = (HAMMERITE_OT_use_tool, HAMMERITE_PT_tools, HAMMERITE_MT_edit)
MENUS = tuple(
    (getattr(bpy.types, f"VIEW3D_MT_{name}"), _draw_in_menu)
    for name in ("object", "object_context_menu", "edit_mesh_faces")
)
