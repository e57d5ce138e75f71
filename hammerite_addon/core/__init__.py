"""Everything that needs no Blender: numpy and the standard library only. Lengths are metres, and Z is up."""
