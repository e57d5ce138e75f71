"""What this package registers, in order."""

from ...scene.tiles import watch
from . import importing, lists, operators, overlay, paint, palette, panels

# Reading a hidden collider updates the scene again, which would hide the user's edits from any later handler.
MODULES = [palette, operators, importing, lists, paint, panels, overlay, watch]
