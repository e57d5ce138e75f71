"""Runs pytest inside Blender."""
