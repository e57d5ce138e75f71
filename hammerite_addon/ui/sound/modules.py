"""What this package registers, in order."""

from . import listen_panel, operators, overlay, panels

MODULES = [operators, panels, listen_panel, overlay]
