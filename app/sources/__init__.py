"""Where frames come from: files, a webcam or the simulated person."""
