"""Making and shaping brushes."""
