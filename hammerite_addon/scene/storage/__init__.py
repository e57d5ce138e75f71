"""What a .blend file keeps of a graph: the record and the generated collection."""
