"""Files on disk: recordings, tables, and where they go."""
