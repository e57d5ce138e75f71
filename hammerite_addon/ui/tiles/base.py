"""What the tilemap operators share."""

from typing import Any

from bpy.props import FloatProperty
from bpy.types import Context, Object

from ...scene.tiles.tilemaps import is_tilemap
from ...scene.units import metres_per_unit
from ..reporting import reporting


class Step:
    """Runs ``act`` as one undo step, and shows its error instead of raising it."""

    bl_options = {"REGISTER", "UNDO"}

    def act(self, context: Context) -> None:
        raise NotImplementedError

    @reporting
    def execute(self, context: Context) -> set[str]:
        self.act(context)
        return {"FINISHED"}


class OnTilemap(Step):
    @classmethod
    def poll(cls, context: Context) -> bool:
        if not is_tilemap(context.active_object):
            cls.poll_message_set("The active object is not a tilemap")  # type: ignore[attr-defined]
            return False
        return True


class MakesTilemap(Step):
    cell_size: FloatProperty(
        name="Cell Size",
        description="From one side of a cell to the opposite side",
        default=1,
        min=0.001,
        max=1e6,
        unit="LENGTH",
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.mode == "OBJECT"

    def default_to_a_metre(self: Any, context: Context) -> None:
        """Whatever the scene's unit scale."""
        if not self.properties.is_property_set("cell_size", ghost=False):
            self.cell_size = 1 / metres_per_unit(context.scene)


def closed_rooms(tilemap: Object) -> str:
    closed = tilemap.hammerite.tilemap.closed
    return f"{tilemap.name} has {closed} closed {'room' if closed == 1 else 'rooms'}"
