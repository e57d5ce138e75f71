"""The audio graph's file. schema.json defines it; adding a field needs no new version, changing one does."""

FORMAT = "hammerite-audio-graph"
VERSION = 1

# The file's words, at the positions of the core's enum values.
LIGHTINGS = ("auto", "interior", "exterior")
ZONES = ("auto", "interior", "exterior", "semi_exterior")
PORTAL_KINDS = ("overlap", "aperture")
SEVERITIES = ("error", "warning")
