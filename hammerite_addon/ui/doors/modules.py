"""What this package registers, in order."""

from . import drawing, operators, panel

MODULES = [operators, panel, drawing]
