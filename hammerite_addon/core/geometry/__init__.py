"""Batched geometry: each function serves many polygons, cells or boxes in one call."""
