"""Builds and evaluates the models. Nothing in the app imports this package."""
