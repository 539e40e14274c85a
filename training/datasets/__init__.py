"""Labelled pairs of eye patches: rendered here, or read as each publisher lays them out. See docs/are-net.md."""
