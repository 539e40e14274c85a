"""Charts of a study's findings as SVG, which the report holds and the window draws."""
