"""What this package registers, in order."""

from . import acoustics, entities, listener, properties, props

MODULES = [properties, entities, acoustics, listener, props]
