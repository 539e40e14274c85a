"""What `gaze-train` shows: results on standard output, and progress apart from them."""
