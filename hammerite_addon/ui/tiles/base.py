"""What the tilemap operators share."""

from bpy.types import Context

from ...scene.tiles.tilemaps import is_tilemap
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
