"""What a scene keeps in the .blend between rebuilds."""
