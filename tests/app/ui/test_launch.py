import os
import subprocess
import sys

from tests.systems import needs_xvfb

PATIENCE_S = 120
DEMO_THAT_SAYS_WHEN_IT_TRACKS = """
import sys
from app.cli.main import main
from app.ui.widgets.status_bar import StatusBar

StatusBar.show_frame = lambda bar, event: print("tracking", flush=True)
sys.argv[1:] = ["--demo"]
main()
"""


@needs_xvfb
def test_the_program_lets_the_camera_go_and_ends_when_its_display_does():
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-noreset"], stdout=subprocess.PIPE, text=True) as display:
        environment = os.environ | {"DISPLAY": f":{display.stdout.readline().strip()}"}
        words = sys.executable, "-c", DEMO_THAT_SAYS_WHEN_IT_TRACKS
        with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env=environment) as program:
            try:
                assert program.stdout.readline() == "tracking\n"
                display.terminate()
                program.communicate(timeout=PATIENCE_S)
            finally:
                program.kill()
                display.terminate()
    assert program.returncode >= 0
