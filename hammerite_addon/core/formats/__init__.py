"""Files that Hammerite writes and reads."""
