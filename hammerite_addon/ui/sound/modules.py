"""What this package registers, in order."""

from . import deferred, listen_panel, operators, overlay, panels

MODULES = [deferred, operators, panels, listen_panel, overlay]
