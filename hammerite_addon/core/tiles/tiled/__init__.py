"""Reading the maps of the Tiled editor."""
