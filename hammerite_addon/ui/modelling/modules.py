"""What this package registers, in order."""

from . import adding, align, brushes, clip, draw, fixes, opening, panel, resize, selecting, snap, texture, texture_panel

MODULES = [adding, brushes, fixes, draw, resize, opening, clip, snap, texture, align, texture_panel, selecting, panel]
