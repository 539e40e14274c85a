"""Training a network: its recipe, batches, losses, optimiser and checkpoints."""
