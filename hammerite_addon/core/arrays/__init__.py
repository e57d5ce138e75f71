"""Flat arrays: index arithmetic, tables, ragged lists and packing."""
