"""Text to inputs and a view, and back; results as JSON."""
