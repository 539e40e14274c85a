"""Measures the tracker's accuracy through the product's own classes. The figures are in docs/accuracy.md."""
