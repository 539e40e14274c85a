import os
import sys

import pytest

from entry import restore_environment


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has LD_LIBRARY_PATH")
@pytest.mark.parametrize("users_own", [None, "/opt/lab/lib"])
def test_programs_that_the_app_starts_get_the_users_libraries(monkeypatch, users_own):
    environment = {"LD_LIBRARY_PATH": "/bundle/_internal", "QT_PLUGIN_PATH": "/bundle/_internal/plugins"}
    if users_own:
        environment["LD_LIBRARY_PATH_ORIG"] = users_own
    monkeypatch.setattr(os, "environ", environment)
    restore_environment()
    assert environment.get("LD_LIBRARY_PATH") == users_own
    assert "/bundle" not in str(environment)
