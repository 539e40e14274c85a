import gc
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PySide6.QtCore import QObject

DEMO_THAT_SAYS_WHICH_THREADS_COLLECT = """
import gc
import signal
import sys
import threading
from app.cli.main import main
from app.ui.widgets.status_bar import StatusBar

def tell_and_stop(bar, event):
    print(*threads, sep="\\n")
    signal.raise_signal(signal.SIGINT)

threads = set()
gc.callbacks.append(lambda phase, info: threads.add(threading.current_thread().name))
StatusBar.show_frame = tell_and_stop
sys.argv[1:] = ["--demo"]
main()
"""


def make_enough_to_call_for_a_collection():
    return [[] for _ in range(2 * gc.get_threshold()[0])]


@pytest.mark.parametrize("collections_survived", [0, 1, 2])
def test_a_discarded_qt_object_is_destroyed_on_the_windows_thread_though_another_is_the_busy_one(
    qtbot, collections_survived
):
    destroyed_on = []
    discarded = QObject()
    discarded.cycle = discarded
    weakref.finalize(discarded, lambda: destroyed_on.append(threading.current_thread()))
    for generation in range(collections_survived):
        gc.collect(generation)
    del discarded

    kept = []

    def work_elsewhere_until_it_is_destroyed():
        kept.append(other_thread.submit(make_enough_to_call_for_a_collection).result())
        return bool(destroyed_on)

    with ThreadPoolExecutor(1) as other_thread:
        qtbot.waitUntil(work_elsewhere_until_it_is_destroyed, timeout=90_000)
    assert destroyed_on == [threading.main_thread()]


def test_the_program_collects_on_no_other_thread_while_its_engine_loads_the_models(command, qapp):
    done = command("-c", DEMO_THAT_SAYS_WHICH_THREADS_COLLECT, program=Path(sys.executable))
    assert set(done.stdout.splitlines()) == {"MainThread"}
