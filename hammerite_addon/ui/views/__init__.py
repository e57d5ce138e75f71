"""Panels, overlays and the floorplan."""
