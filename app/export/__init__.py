"""Files and folders that need no server."""
