"""Gazepoint's Open Gaze API, version 2, by which experiment software uses the webcam as one of their trackers."""
