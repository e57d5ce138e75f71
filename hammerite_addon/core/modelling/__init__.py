"""The geometry behind the modelling tools."""
