"""Simulated people whose gaze is known exactly: a relief of the face, analytic eyes, soft lights."""
