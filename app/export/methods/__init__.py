"""The paragraph that a report offers for a paper's methods."""
