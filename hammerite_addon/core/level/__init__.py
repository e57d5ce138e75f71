"""A carved level: its graph of rooms, portals and openings, and what is read straight from it."""
