"""Tilemaps, and the rooms that their walls make."""
