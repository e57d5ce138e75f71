"""What this package registers, in order."""

from . import acoustics, audition, entities, properties, props

MODULES = [properties, entities, acoustics, audition, props]
