"""A small PsychoPy experiment: a word appears on the left or the right, after a fixation cross.

Run it with PsychoPy's own Python, with gaze_client.py beside it. Start the tracker first, in another terminal:

    gaze-tracker stream 0 --open-gaze 4242 --out Study
    python psychopy_experiment.py
"""

import argparse
import random
from contextlib import closing, suppress

from gaze_client import USUAL_PORT, GazeClient, TrackerError
from psychopy import core, event, visual

WORDS = "river", "window", "lemon", "bridge"
SIDES = {"left": 0.2, "right": 0.8}
"""Each condition's place across the screen."""
READING_S = 3.0
CROSS_S = 1.0
WORD_S = 2.0


class Display:
    """A full-screen window whose places are shares of the screen from its top left, as the tracker's are."""

    def __init__(self) -> None:
        self.window = visual.Window(fullscr=True, units="norm", color="grey", checkTiming=False)
        self.window.mouseVisible = False
        self._text = visual.TextStim(self.window, height=0.08, color="black")

    def show(self, text: str, x: float = 0.5, y: float = 0.5) -> None:
        """Returns once the text is on the screen. Esc ends the experiment, and the trials so far are saved."""
        if event.getKeys(["escape"]):
            core.quit()
        self._text.text = text
        self._text.pos = 2 * x - 1, 1 - 2 * y
        self._text.draw()
        self.window.flip()

    def close(self) -> None:
        """Give the screen back."""
        self.window.close()


def run_trial(tracker: GazeClient, display: Display, word: str, side: str) -> None:
    """The cross keeps the calibration up to date, since it says where the eyes are."""
    display.show("+")
    core.wait(CROSS_S, hogCPUperiod=0)
    with suppress(TrackerError):  # They may have blinked.
        tracker.report_look(0.5, 0.5)
    display.show(word, x=SIDES[side])
    tracker.begin_trial(word, condition=side)
    core.wait(WORD_S, hogCPUperiod=0)
    display.show("")
    tracker.end_trial()


def main() -> None:
    """Calibrate one participant, and record them."""
    parser = argparse.ArgumentParser(description=main.__doc__)
    parser.add_argument("--port", type=int, default=USUAL_PORT)
    parser.add_argument("--participant", default="", help="The study's next free code, unless it is given.")
    options = parser.parse_args()

    with GazeClient(options.port) as tracker, closing(Display()) as display:
        display.show("Look at each cross.")
        core.wait(READING_S, hogCPUperiod=0)
        error_px = tracker.calibrate(lambda x, y: display.show("+", x, y), screen_px=display.window.size)
        print(f"The calibration's error is {error_px:.0f} px.")

        tracker.start_recording(options.participant)
        sides = random.sample(list(SIDES) * (len(WORDS) // len(SIDES)), len(WORDS))
        for word, side in zip(WORDS, sides, strict=True):
            run_trial(tracker, display, word, side)
        display.show("Thank you.")
        tracker.stop_recording()


if __name__ == "__main__":
    try:
        main()
    except TrackerError as problem:
        raise SystemExit(problem) from None
