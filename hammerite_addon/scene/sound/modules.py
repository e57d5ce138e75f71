"""What this package registers, in order."""

from . import acoustics, audition, properties, props

MODULES = [properties, acoustics, audition, props]
