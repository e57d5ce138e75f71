"""Seeing and hearing sound in the viewport."""
