"""What runs only in the browser's Python: its answers to the page, and stand-ins for two libraries that it lacks."""
