"""From observations to points on the screen: a geometric model, then a correction by appearance."""
