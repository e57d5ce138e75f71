"""Painting tilemaps and seeing their rooms."""
