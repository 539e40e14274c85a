import base64
import io
from dataclasses import replace
from pathlib import Path

import lxml.html
import numpy as np
import pandas as pd
import pytest

from app.live import commands, events
from app.storage import paths
from app.storage.recording import read_recording
from app.study.slideshow import Part, onset_of
from training.render.desk import Desk

SIZES = {"1 wide.png": (2400, 800), "2 tall.jpg": (600, 900), "10 small.png": (160, 90)}
QUARTERS = {"top left": (0.25, 0.25), "top right": (0.75, 0.25), "bottom right": (0.75, 0.75)}


def take_part(sitting, plan, looks=()):
    """Draws each slide at once. On each image the person looks at `looks`, in shares of it, for a second each."""

    def look(show, time_ms):
        if show.slide.part is Part.CROSS and time_ms + 100 >= show.due_ms - 1:
            sitting.camera.show_target(None)  # The cross is on the corner of every area, so they leave it in time.
        if show.slide.turn and looks:
            seconds_at_next_frame = 0 if show.slide.part is Part.CROSS else int(time_ms - show.drawn_ms + 100) // 1000
            across, down = looks[min(seconds_at_next_frame, len(looks) - 1)]
            place = onset_of(show.slide.turn, sitting.camera.screen, time_ms)
            point_px = place.x_px + across * place.width_px, place.y_px + down * place.height_px
            sitting.camera.idle = point_px / sitting.camera.screen.size_px

    sitting.handle(commands.Calibrate(sitting.camera.screen, plan=plan))
    return sitting.wait_for(events.RecordingSaved, sitting.presenting(look))


def test_three_people_see_three_images_and_the_report_shows_where_they_looked(
    sit_down, images, make_study, plan_for, command, tmp_path
):
    saved_study = make_study(images=images, image_seconds=2, shuffled=True)
    study = saved_study.folder
    looks = {"P1": ["top left", "top right"], "P2": ["top right", "top left"], "P3": ["top left", "top left"]}
    for index, (name, order) in enumerate(looks.items(), 11):
        sitting = sit_down(desk=replace(Desk.with_person(index), seat_mm=np.array([0.0, 45, 530])))
        saved = take_part(sitting, plan_for(saved_study, name), [QUARTERS[each] for each in order])
        assert read_recording(saved.summary.folder).info.validation_after.verdict != "poor"
    assert not paths.saved_profiles(True)
    rows = [
        (image, area, *np.multiply(np.add(centre, side), size))
        for image, size in SIZES.items()
        for area, centre in QUARTERS.items()
        for side in (-0.25, 0.25)
    ]
    pd.DataFrame(rows, columns=["stimulus", "area", "x_px", "y_px"]).to_csv(study / "areas.csv", index=False)

    assert command("report", study, "--out", tmp_path / "report.html").returncode == 0
    page = lxml.html.parse(tmp_path / "report.html")
    link = page.xpath("//a[@download='area_results.csv']/@href")[0]
    table = pd.read_csv(io.BytesIO(base64.b64decode(link.split(",")[1])))
    assert len(table) == 27 and page.xpath("//section[@class='stimulus']/h2/text()") == list(SIZES)
    for row in table.itertuples():
        order = looks[row.participant]
        assert row.dwell_ms == pytest.approx(1000 * order.count(row.area), abs=350)
        assert row.visits == (row.area in order)
        first_ms = 1000 * order.index(row.area) if row.area in order else np.nan
        assert row.time_to_first_fixation_ms == pytest.approx(first_ms, abs=350, nan_ok=True)

    assert command("heatmap", study, "--out", tmp_path / "maps").returncode == 0
    for image, size in SIZES.items():
        cells = pd.read_csv(tmp_path / f"maps/by-stimulus/{Path(image).stem}.csv")
        right, low = cells.x_px > size[0] / 2, cells.y_px > size[1] / 2
        shares = [cells.density[part].sum() for part in (~right & ~low, right & ~low, low)]
        assert shares == pytest.approx([2 / 3, 1 / 3, 0], abs=0.12)


def test_a_poor_calibration_stops_before_the_images(rendered, images, make_study, plan_for, tmp_path):
    obey = rendered.camera.show_target
    rendered.camera.show_target = lambda target: obey(
        target if target is None or len(rendered.shown) < 9 else np.subtract(1, target)
    )
    rendered.handle(commands.Calibrate(rendered.camera.screen, plan=plan_for(make_study(images=images))))
    assert rendered.wait_for(events.Calibrated).profile.validation.verdict == "poor"
    assert not list(tmp_path.rglob("gaze.csv"))


def test_the_second_validation_shows_drift(rendered, desktop_plan):
    rendered.handle(commands.Calibrate(rendered.camera.screen, plan=desktop_plan(seconds="1")))
    rendered.wait_for(events.RecordingStarted)
    rendered.camera.slip_px = np.array([100.0, 0])
    info = read_recording(rendered.wait_for(events.RecordingSaved, rendered.presenting()).summary.folder).info
    before_px, after_px = (
        np.mean([np.mean(target.gaze_px, axis=0) - target.target_px for target in validation.targets], axis=0)
        for validation in (info.validation, info.validation_after)
    )
    assert before_px == pytest.approx([0, 0], abs=25)
    assert after_px == pytest.approx([100, 0], abs=25)
    assert info.validation_after.accuracy_px > info.validation.accuracy_px
