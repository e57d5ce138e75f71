"""What this package registers, in order."""

from ...scene.tiles import watch
from . import lists, operators, overlay, paint, palette, panels

# Reading a hidden collider updates the scene again, which would hide the user's edits from any later handler.
MODULES = [palette, operators, lists, paint, panels, overlay, watch]
