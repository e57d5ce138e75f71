"""How a level sounds. docs/sound-model.md describes the model; ``acoustics`` is the way in."""
