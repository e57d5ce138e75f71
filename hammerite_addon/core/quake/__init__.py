"""Quake maps: from the text to convex solids with texture coordinates, and entities."""
