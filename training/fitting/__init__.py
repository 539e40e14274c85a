"""Training a network: its batches, losses, optimisers and checkpoints. `train.py` joins them."""
