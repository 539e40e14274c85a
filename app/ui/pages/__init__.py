"""The main window's pages for setting up, calibrating and recording."""
