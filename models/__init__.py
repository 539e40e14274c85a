"""From a camera frame to an observation of the head and both eyes."""
