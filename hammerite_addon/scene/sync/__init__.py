"""Reading the scene, and noticing what has changed in it."""
