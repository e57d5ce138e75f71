"""What this package registers, in order."""

from . import entities, listener, properties, props

MODULES = [properties, entities, listener, props]
