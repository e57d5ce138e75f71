"""What this package registers, in order."""

from . import live, overrides, properties, session, view_settings
from .doors import fitting as door_fitting
from .doors import properties as door_properties
from .finding import leaks
from .finding import problems as finding_problems
from .finding import properties as finding_properties
from .modelling import fitting, orders
from .modelling import properties as modelling_properties
from .sound import modules as sound
from .storage import builds, provisional
from .sync import identity, labels, watch
from .tiles import properties as tile_properties

# The watch's handlers come early, because the tilemaps' act on what it has seen.
MODULES = [
    session,
    identity,
    watch,
    labels,
    builds,
    fitting,
    orders,
    door_fitting,
    door_properties,
    modelling_properties,
    *sound.MODULES,
    finding_properties,
    finding_problems,
    leaks,
    tile_properties,
    view_settings,
    properties,
    overrides,
    provisional,
    live,
]
