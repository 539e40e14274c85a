from functools import cache

import numpy as np
import pandas as pd
import pytest

from app.storage.event_log import LoggedEvent


@pytest.fixture(scope="session")
def hostile():
    """Text that a spreadsheet or a browser would run."""
    return '=1+1"><script>alert(1)</script>'


@pytest.fixture(scope="session")
def study(start_recording, hostile, tmp_path_factory):
    """Four recordings of three people, who look at one point, blink, and look at another. Tests must not change it."""
    folder = tmp_path_factory.mktemp("study")
    rng = np.random.default_rng(0)
    image = f"{hostile}.png"
    for number, participant in enumerate([hostile, "Zoë 1", "Zoe1", "Zoë 1"]):
        points = [*rng.normal((500, 400), 4, (40, 2)), None, None, None, *rng.normal((1400, 700), 4, (40, 2))]
        shown = {100: (image, 800, 600, "a.png"), 2500: None}
        recorder = start_recording(points, participant, shown, folder / str(number), interval_ms=1000 / 30)
        recorder.keep_picture("a.png", b"not even a picture")
        recorder.log(LoggedEvent(6000, "marker", label=f"{hostile}\ttab\nline"))
        recorder.finish()
    corners = [(image, hostile, 0, 0), (image, hostile, 400, 600)]
    pd.DataFrame(corners, columns=["stimulus", "area", "x_px", "y_px"]).to_csv(folder / "areas.csv", index=False)
    return folder


@pytest.fixture(scope="session")
def export(command, study, tmp_path_factory):
    """Gives the folder into which the command exported the study in a format. Each is exported once."""

    @cache
    def run(format_name):
        folder = tmp_path_factory.mktemp("export") / format_name
        done = command("export", study, "--format", format_name, "--out", folder)
        assert (done.returncode, done.stderr) == (0, "")
        return folder

    return run
