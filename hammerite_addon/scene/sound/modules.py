"""What this package registers, in order."""

from . import acoustics, entities, properties, props

MODULES = [properties, entities, acoustics, props]
