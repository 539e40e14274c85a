import threading

from app.ui.jobs import Jobs


def test_work_runs_on_another_thread_and_its_result_arrives_on_the_windows(qapp, until):
    delivered = []
    jobs = Jobs(qapp)
    jobs.run(threading.current_thread, then=lambda worker: delivered.append((worker, threading.current_thread())))
    until(lambda: delivered)
    jobs.close()
    ((worker, receiver),) = delivered
    assert worker is not threading.main_thread()
    assert receiver is threading.main_thread()
