"""Does `process` jobs in several processes at once, so that no failure, not even a crash, costs more than one job."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from app.cli import signals
from app.cli.process_job import Job, Processor
from app.storage.failures import explain_failure, note_failure

POLL_S = 0.1
"""How soon a signal is acted on."""
ITEMS_PER_REPORT = 15
CRASHED = "Gaze Tracker crashed on it, or ran out of memory. Process it alone to see which, or try a lower --jobs."


class Advanced(NamedTuple):
    """How far a job has got, in frames or files."""

    job: Job
    done: int
    total: int | None


class Ended(NamedTuple):
    """A job's outcome."""

    job: Job
    is_saved: bool
    report: str


def run_jobs(jobs: Sequence[Job], at_once: int) -> Generator[Advanced | Ended]:
    """News of the jobs, as it comes. On a signal, the jobs under way are stopped, and `Stopped` is raised."""
    waiting = deque(jobs)
    workers: list[_Worker] = []
    try:
        while waiting or workers:
            while waiting and len(workers) < at_once:
                workers.append(_Worker(waiting.popleft()))
            ready = wait([worker.pipe for worker in workers], POLL_S)
            signals.stop_if_asked()  # Ctrl+C reaches the workers too, and their ending is then no failure.
            for worker in [worker for worker in workers if worker.pipe in ready]:
                news = worker.receive()
                yield news
                if isinstance(news, Advanced):
                    continue
                if waiting and not worker.pipe.closed:
                    worker.begin(waiting.popleft())
                else:
                    workers.remove(worker)
                    _dismiss([worker])
    finally:
        _dismiss(workers)


def _dismiss(workers: Sequence[_Worker]) -> None:
    """Stop them all at once, and wait until each has saved what it was doing."""
    for worker in workers:
        worker.pipe.close()
    for worker in workers:
        worker.process.join()


class _Worker:
    """A process that does one job after another, until its pipe is closed."""

    def __init__(self, first_job: Job) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, its_end = context.Pipe()
        self.process = context.Process(target=_work, args=(its_end,))
        self.process.start()
        its_end.close()
        self.begin(first_job)

    def begin(self, job: Job) -> None:
        self._job = job
        with suppress(OSError):  # If it has gone, `receive` tells of that.
            self.pipe.send(job)

    def receive(self) -> Advanced | Ended:
        try:
            return self.pipe.recv()
        except EOFError, OSError:
            self.pipe.close()
            return Ended(self._job, is_saved=False, report=CRASHED)


def _work(pipe: Any) -> None:
    """The whole life of a worker's process."""
    signals.listen()
    signals.defer()

    def watch[Item](items: Iterable[Item], label: str, total: int | None) -> Generator[Item]:
        for done, item in enumerate(items):
            if done % ITEMS_PER_REPORT == 0:
                try:
                    pipe.send(Advanced(job, done, total))
                except OSError:  # The command has been stopped or killed.
                    signal.raise_signal(signal.SIGTERM)
            yield item

    processor = Processor(watch)
    with suppress(EOFError, OSError):
        while True:
            job = pipe.recv()
            pipe.send(_attempt(processor, job))


def _attempt(processor: Processor, job: Job) -> Ended:
    lines: list[str] = []
    try:
        processor.run(job, say=lines.append)
    except Exception as error:
        note_failure(error)
        return Ended(job, is_saved=False, report=explain_failure(error))
    return Ended(job, is_saved=True, report="\n".join(lines))
