"""Zooming, comparing, the tabs of figures, and saving what is on show."""

import av
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QDialog

from app.analysis.rules import read_rules
from app.ui.review.dialogs import RulesDialog
from tests.app.ui.review.using import ANNS_POINT, BOS_POINT, SHARED_POINT, cells_of, colour_at, is_hot, on_view


def turn_wheel(page, position, notches):
    event = QWheelEvent(
        QPointF(position),
        QPointF(),
        QPoint(),
        QPoint(0, 120 * notches),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(page.picture.view, event)


def test_the_wheel_zooms_round_the_pointer_and_a_drag_pans_as_far_as_the_edge(page, drag, click):
    fitted = on_view(page, ANNS_POINT)
    turn_wheel(page, fitted, 5)
    assert (on_view(page, ANNS_POINT) - fitted).manhattanLength() <= 2
    assert not page.picture.view.rect().contains(on_view(page, BOS_POINT))
    assert is_hot(page, ANNS_POINT) and not is_hot(page, (300, 200))

    drag(ANNS_POINT, (250, 220))
    assert (on_view(page, (150, 180)) - fitted).manhattanLength() <= 4
    drag((150, 180), (350, 180))
    assert on_view(page, (0, 0)).x() == 0
    click(page.picture.zoom_to_fit)
    assert on_view(page, ANNS_POINT) == fitted


def test_a_tall_page_opens_at_its_top_and_the_wheel_scrolls_it(page, study, record, reopen):
    reopen(record(study / "Cy", "Cy", shown={0: ("tall.png", 1000, 8000, "b.png")}))
    panel = page.picture.view.panels()[0].toRect()
    assert (on_view(page, (0, 0)), on_view(page, (1000, 0)).x()) == (panel.topLeft(), panel.width())
    turn_wheel(page, panel.center(), -2)
    assert on_view(page, (0, 0)).y() == panel.top() - 240


def test_a_time_window_and_the_opacity_change_the_heatmap(page):
    page.picture.player.seconds.setValue(1.8)
    page.picture.time_window.setValue(0.5)
    assert is_hot(page, SHARED_POINT) and not is_hot(page, ANNS_POINT)
    page.picture.opacity.setValue(10)
    assert not is_hot(page, SHARED_POINT)


def test_a_participant_keeps_their_colour_whoever_is_ticked(page):
    page.picture.mode.setCurrentText("Scanpaths")
    beside_number = BOS_POINT[0] + 14, BOS_POINT[1]
    swatch = page.people.recordings.item(1).data(Qt.ItemDataRole.DecorationRole)
    assert colour_at(page, beside_number) == swatch
    page.people.recordings.item(0).setCheckState(Qt.CheckState.Unchecked)
    assert colour_at(page, beside_number) == swatch


@pytest.fixture
def planted(plant_study, reopen, tmp_path):
    """An open study of two conditions and two groups, in which P01 is poorly calibrated."""
    study = plant_study(people=12, pictures=2)
    info = study.recordings[0].info
    info.validation = info.validation.model_copy(update={"accuracy_deg": 4.5})
    folder = study.save(tmp_path / "planted")
    (folder / "study.json").write_text('{"version": 1}')
    (folder / "participants.csv").write_text("participant,group\nP01,A & B\nP02,A & B\nP03,C\n")
    reopen(folder)
    return folder


def panel_sizes(page):
    return {title: len(viewings) for title, viewings in page.picture.view.replay.panels.items()}


def test_conditions_and_groups_are_compared_side_by_side_and_filtered(page, planted, click):
    assert panel_sizes(page) == {"regular": 11, "sale": 11}
    page.people.factor.setCurrentText("Compare by group")
    assert panel_sizes(page) == {"(none)": 18, "A & B": 2, "C": 2}
    page.people.level_ticks["condition", "sale"].trigger()
    page.people.level_ticks["group", ""].trigger()
    assert panel_sizes(page) == {"A & B": 1, "C": 1}
    assert [row["Group"] for row in cells_of(page, page.means)] == ["A & B", "C"] * 2
    click(page.people.side_by_side)
    assert panel_sizes(page) == {"": 2}


def test_the_findings_have_charts_and_tables_that_fill_their_width(page, planted, save_as):
    page.means.scope.setCurrentText("All stimuli")
    assert [row["Difference"] for row in cells_of(page, page.means, table=1)] == ["sale − regular"] * 2
    assert "“Price” had a larger share of the gaze in “sale”" in page.means.statements.text()
    cells_of(page, page.quality, table=1)
    left_out = page.quality.tables[1]
    assert left_out.horizontalHeader().length() == left_out.viewport().width()

    page.tabs.setCurrentWidget(page.course)
    page.course.scope.setCurrentText("All stimuli")
    on_view(page, (0, 0))
    assert "from 1.5 s" in page.course.statements.text()
    chart = np.array(Image.open(save_as("chart.png", page.course.save.click)))
    assert chart.shape[1] > 3000
    assert (chart == (0xD9, 0x73, 0x0D)).all(axis=2).sum() > 5000  # The line of the second condition.


def test_changed_rules_take_effect_and_are_saved(page, planted, click, monkeypatch):
    def allow_five_degrees(dialog):
        dialog.error.setValue(5)
        return QDialog.DialogCode.Accepted

    assert [row["Participant"] for row in cells_of(page, page.quality, table=1)] == ["P01"]
    monkeypatch.setattr(RulesDialog, "exec", allow_five_degrees)
    click(page.people.rules)
    assert panel_sizes(page) == {"regular": 12, "sale": 12}
    assert read_rules(planted).max_error_deg == 5


def test_pictures_are_saved_at_the_stimulus_own_size_whatever_the_zoom(page, save_as, click):
    labelled, plain, transparent, _ = page.picture.save.menu().actions()
    click(page.picture.zoom_in)
    assert Image.open(save_as("1.png", labelled.trigger)).width > 960

    picture = Image.open(save_as("2.png", plain.trigger))
    assert picture.size == (960, 540)
    assert picture.getpixel((900, 500)) == (60, 60, 60) != picture.getpixel(ANNS_POINT)
    layer = Image.open(save_as("3.png", transparent.trigger))
    assert layer.size == (960, 540)
    assert layer.getpixel((900, 500))[3] == 0
    red, _, blue, alpha = layer.getpixel(SHARED_POINT)
    assert red > 3 * blue and alpha == 178


def test_a_name_typed_without_its_suffix_replaces_nothing(page, save_as, tmp_path):
    (tmp_path / "mine.png").write_text("mine")
    save_as("mine", page.picture.save.menu().actions()[1].trigger)
    assert (tmp_path / "mine.png").read_text() == "mine"
    assert len(list(tmp_path.glob("mine *.png"))) == 1


def test_the_replay_is_saved_as_a_video_with_its_panels_and_can_be_stopped(page, planted, save_as):
    *_, video = page.picture.save.menu().actions()
    with av.open(str(save_as("replay.mp4", video.trigger))) as container:
        stream = container.streams.video[0]
        assert (stream.frames, stream.cctx.width, stream.cctx.height) == (120, 1920, 540)

    def start_and_stop():
        video.trigger()
        page.stop.click()

    assert not save_as("stopped.mp4", start_and_stop).exists()
    assert "nothing was saved" in page.note.text()
