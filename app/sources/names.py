"""The names of cameras that have no number. Importing this loads nothing slow."""

FIRST_WEBCAM = "webcam:"
DEMO = "demo:"
