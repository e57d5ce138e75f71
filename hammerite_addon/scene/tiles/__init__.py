"""Tilemap objects and their rooms."""
