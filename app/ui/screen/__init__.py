"""What a participant sees outside the main window."""
