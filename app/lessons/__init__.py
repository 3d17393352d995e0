"""Reading a lecture, and the page that plays it."""
