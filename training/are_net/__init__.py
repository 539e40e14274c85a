"""Cheng, Lu and Zhang (ECCV 2018) as an experiment: its baselines, measures and tables. See docs/are-net.md."""
