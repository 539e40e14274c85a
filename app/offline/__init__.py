"""Calibrating and tracking in one pass over a source, with nothing shown."""
