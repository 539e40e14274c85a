"""Makes the files in the top-level `assets` package that come from the renderer: the generic face and the demo."""
