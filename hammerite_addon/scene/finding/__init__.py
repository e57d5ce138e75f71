"""Find Rooms: air brushes for a level that was built of solids or of ordinary meshes."""
