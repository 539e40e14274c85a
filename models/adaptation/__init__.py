"""Trains a copy of the network on one person's calibration, in a few seconds and without torch.

`adapt.py` is the training loop. ONNX Runtime runs each forward pass (`trainable.py`), and NumPy takes the error back
through it (`backward.py`). `lids.py` then restores its reading of blinks.
"""
