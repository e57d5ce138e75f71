"""Doors, weather, sounds and listeners in the scene."""
