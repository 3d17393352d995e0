"""An author's own figure: running its file, filling in what it leaves out, and saying what went wrong."""
