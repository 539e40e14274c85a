"""Tells whether a folder is copied to a cloud service, as far as its path shows."""

import sys
from pathlib import Path

SERVICES = {
    "OneDrive": "OneDrive",
    "Dropbox": "Dropbox",
    "Google Drive": "Google Drive",
    "GoogleDrive": "Google Drive",
    "My Drive": "Google Drive",
    "iCloudDrive": "iCloud",
    "Mobile Documents": "iCloud",
}
"""How the name of a service's own folder begins, as in "OneDrive - University", and the service."""
ICLOUD_DOCUMENTS = "Library/Mobile Documents/com~apple~CloudDocs/Documents"
"""Within the home folder. It is there if iCloud keeps the Desktop and Documents folders."""


def cloud_service_of(folder: Path) -> str:
    """The name of the service that copies a folder. It is empty if none is known to."""
    resolved = folder.resolve()
    for beginning, service in SERVICES.items():
        if any(part.startswith(beginning) for part in resolved.parts):
            return service
    return "iCloud" if sys.platform == "darwin" and _is_kept_by_icloud(resolved) else ""


def _is_kept_by_icloud(folder: Path) -> bool:
    home = Path.home().resolve()
    is_in_either = folder.is_relative_to(home / "Desktop") or folder.is_relative_to(home / "Documents")
    return is_in_either and (home / ICLOUD_DOCUMENTS).exists(follow_symlinks=False)
