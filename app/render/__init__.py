"""A scene as a frame, inline SVG, a picture or CSV."""
