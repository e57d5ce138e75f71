"""What this package registers, in order."""

from . import dialogs, tool

MODULES = [dialogs, tool]
