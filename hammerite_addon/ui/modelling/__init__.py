"""Tools that make and shape brushes."""
