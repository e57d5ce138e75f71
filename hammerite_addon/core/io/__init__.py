"""What every format shares: safe reading and writing, JSON text, axes and rounding."""
