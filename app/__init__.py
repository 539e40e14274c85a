"""The product: capture, tracking, recording, the command line and the window."""
