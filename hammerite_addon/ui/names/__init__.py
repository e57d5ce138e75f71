"""Naming openings."""
