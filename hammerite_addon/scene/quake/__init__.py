"""Bringing Quake maps into a scene."""
