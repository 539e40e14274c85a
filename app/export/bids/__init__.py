"""The `bids` format: a BIDS 1.11 dataset, with each participant as a subject and each recording as a run."""
