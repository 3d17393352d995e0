"""Routes, sessions, uploads and work queues."""
