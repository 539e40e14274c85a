"""The path of a frame, from pixels to a filtered point on the screen."""
