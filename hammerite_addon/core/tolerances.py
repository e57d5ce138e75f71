"""The distances at which a level's geometry changes meaning, in metres."""

TOUCH = 1e-3
"""Faces this close touch, and nothing thinner is a room, an opening or an overlap."""
SUSPECT = 0.05
"""A gap or an overlap under this is more likely a slip than a design."""
