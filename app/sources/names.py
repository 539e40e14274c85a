"""The names of cameras that have no number. Importing this loads nothing slow."""

FIRST_WEBCAM = "webcam:"
"""The lasting name of each webcam begins with this too."""
DEMO = "demo:"
