"""What a study and the window that draws it agree on. Importing this loads nothing slow."""

BACKDROP = "#8c8f94"
"""Behind targets and stimuli. Mid grey lights the face and keeps the pupils as they are in ordinary use."""

Share = tuple[float, float]
"""A point, in shares of the screen's width and height."""
CROSS_PLACE: Share = (0.5, 0.5)
