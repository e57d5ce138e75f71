"""Floorplans: slices through a level, their colours, and the same as SVG."""
