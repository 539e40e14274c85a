"""Measures accuracy. Every figure in docs/accuracy.md comes from here."""
