"""The window. It shows before the models load, so these modules import NumPy at most until the engine is ready."""
