"""The main window's page for looking through recordings."""
