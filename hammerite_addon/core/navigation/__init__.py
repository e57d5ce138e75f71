"""Getting about a level: the links that openings make, and routes for an agent of a given size."""
