"""HTML, with its templates, styles and scripts."""
