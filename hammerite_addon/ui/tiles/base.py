"""What the tilemap operators share."""

from bpy.types import Context

from ...core.errors import HammeriteError
from ...scene.tiles.watch import is_tilemap


class Reporting:
    """Runs ``act`` as one undo step, and shows its error instead of raising it."""

    bl_options = {"REGISTER", "UNDO"}

    def act(self, context: Context) -> None:
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        try:
            self.act(context)
        except HammeriteError as error:
            self.report({"ERROR"}, str(error))  # type: ignore[attr-defined]
            return {"CANCELLED"}
        return {"FINISHED"}


class OnTilemap(Reporting):
    @classmethod
    def poll(cls, context: Context) -> bool:
        if not is_tilemap(context.active_object):
            cls.poll_message_set("The active object is not a tilemap")  # type: ignore[attr-defined]
            return False
        return True
