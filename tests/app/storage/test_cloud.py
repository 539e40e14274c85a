from types import SimpleNamespace

import pytest

from app.storage import cloud, paths
from app.storage.cloud import cloud_service_of


@pytest.fixture
def be_on(monkeypatch):
    def pretend(platform):
        for module in (cloud, paths):
            monkeypatch.setattr(module, "sys", SimpleNamespace(platform=platform))

    return pretend


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_recordings_stay_out_of_documents_where_that_often_syncs(be_on, home, platform):
    be_on(platform)
    (home / cloud.ICLOUD_DOCUMENTS).mkdir(parents=True)
    assert paths.recordings_folder() == home / "Gaze Tracker"
    assert cloud_service_of(paths.recordings_folder()) == ""


@pytest.mark.parametrize(
    ("folder", "service"),
    [
        ("OneDrive - University/Dokumente/Study", "OneDrive"),
        ("Library/CloudStorage/GoogleDrive-ann@example.org/Study", "Google Drive"),
        ("Dropbox (Lab)/Study", "Dropbox"),
        ("Library/Mobile Documents/com~apple~CloudDocs/Study", "iCloud"),
        ("Documents/Study of OneDrive", ""),
    ],
)
def test_a_services_own_folder_is_known_by_its_name(home, folder, service):
    assert cloud_service_of(home / folder) == service


def test_a_macs_documents_sync_only_if_icloud_keeps_them(be_on, home):
    be_on("darwin")
    assert cloud_service_of(home / "Documents/Study") == ""
    (home / cloud.ICLOUD_DOCUMENTS).mkdir(parents=True)
    assert cloud_service_of(home / "Documents/Study") == cloud_service_of(home / "Desktop") == "iCloud"
