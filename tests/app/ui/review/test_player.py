import pytest

from app.ui.review.player import Player


class SteppingClock:
    """In place of a QElapsedTimer, it says that every frame took 400 ms."""

    def start(self):
        pass

    def restart(self):
        return 400


@pytest.fixture
def player(qtbot, monkeypatch):
    monkeypatch.setattr("app.ui.review.player.QElapsedTimer", SteppingClock)
    monkeypatch.setattr("app.ui.review.player.FRAME_MS", 0)
    player = Player()
    qtbot.addWidget(player)
    player.show()
    player.set_length(1000, time_ms=1001)
    return player


@pytest.mark.parametrize(("start_ms", "expected_ms"), [(1001, [0, 400, 800, 1001]), (500, [900, 1001])])
def test_it_plays_to_the_end_and_from_the_end_starts_again(player, click, until, start_ms, expected_ms):
    player.slider.setValue(start_ms)
    shown_ms = []
    player.moved.connect(lambda: shown_ms.append(player.time_ms))
    click(player.play)
    until(lambda: player.play.text() == "&Play")
    assert shown_ms == expected_ms


def test_it_pauses_when_its_page_is_left(player, until):
    player.play.click()
    player.hide()
    until(lambda: player.play.text() == "&Play")
    assert player.time_ms == 400
