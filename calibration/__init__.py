"""From observations and the targets that were looked at to points on the screen."""
