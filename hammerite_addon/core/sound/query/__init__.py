"""What a listener hears, from baked tables alone. docs/baked-sound.md gives the same steps, for ports."""
