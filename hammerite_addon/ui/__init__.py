"""Operators, panels, tools and overlays."""
