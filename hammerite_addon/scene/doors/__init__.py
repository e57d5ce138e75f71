"""Doors with leaves: making them, fitting them to their openings, and moving them."""
