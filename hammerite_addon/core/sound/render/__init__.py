"""Turning what a listener hears into samples."""
