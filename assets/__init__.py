"""The shipped weights, MediaPipe's face models, the generic face, the icon and the demo's frames."""

from pathlib import Path

FOLDER = Path(__file__).parent
