import math
import os
import sys

import pytest

from app.ui.widgets.monitor_facts import unscaled_side

SIDES_PX = 720, 768, 800, 900, 1050, 1080, 1200, 1280, 1366, 1440, 1504, 1600, 1920, 2160, 2256, 2560, 2880, 3440, 3840
PRINT_SIZES = """
from PySide6.QtGui import QGuiApplication
from app.ui.widgets.monitor_facts import device_pixels
application = QGuiApplication([])
monitor = application.primaryScreen()
print(monitor.size().toTuple(), device_pixels(monitor))
"""


@pytest.mark.parametrize("scale", [1, 1.25, 1.5, 1.75, 2])
def test_every_usual_side_is_recovered_at_every_usual_scale(scale):
    rounded_by_qt = [math.floor(side / scale + 0.5) for side in SIDES_PX]
    assert tuple(unscaled_side(side, scale) for side in rounded_by_qt) == SIDES_PX


@pytest.mark.skipif(sys.platform != "linux", reason="It starts an X server of its own")
def test_a_real_2560_by_1600_screen_at_150_per_cent_keeps_its_size(command):
    x_server = "xvfb-run", "-a", "-s", "-screen 0 2560x1600x24"
    environment = os.environ | {"QT_SCALE_FACTOR": "1.5", "QT_QPA_PLATFORM": "xcb"}
    done = command("-c", PRINT_SIZES, program="python", under=x_server, env=environment)
    assert done.stdout.strip() == "(1707, 1067) (2560, 1600)"
