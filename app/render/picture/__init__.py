"""A view as SVG, PNG or PDF, painted with matplotlib."""
