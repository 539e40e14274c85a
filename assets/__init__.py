"""The shipped weights, MediaPipe's face models, the generic face, the demo's frames, and the window's art."""

from pathlib import Path

FOLDER = Path(__file__).parent
