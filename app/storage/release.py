"""Which release of Gaze Tracker this is."""

DISTRIBUTION = "arenet-gaze-tracker"


def app_version() -> str:
    """The version that is installed, such as 0.2.0."""
    from importlib.metadata import version  # Too slow to import as the window opens.

    return version(DISTRIBUTION)
