"""A person at a camera: the session, its commands and events, and what drives it."""
