"""What this package registers, in order."""

from . import export, finding, graph, play, quake
from .doors import modules as doors
from .modelling import modules as modelling
from .names import modules as names
from .sound import modules as sound
from .tiles import modules as tiles
from .views import modules as views

MODULES = [
    graph,
    finding,
    export,
    play,
    quake,
    *views.MODULES,
    *modelling.MODULES,
    *names.MODULES,
    *doors.MODULES,
    *sound.MODULES,
    *tiles.MODULES,
]
