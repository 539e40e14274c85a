"""Recordings on disk, and their heatmaps."""
