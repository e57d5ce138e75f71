"""What this package registers, in order."""

from . import adding, brushes, clip, fixes, opening, panel, selecting, snap, texture

MODULES = [adding, brushes, fixes, opening, clip, snap, texture, selecting, panel]
