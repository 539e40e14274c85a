"""Lets one stage of a pipeline work on the next items, while the stage after it deals with this one."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor


def read_ahead[Item](items: Iterator[Item], count: int) -> Generator[Item]:
    """The items, none of which may be None, made up to `count` ahead on a thread of their own.

    An error is raised in its place among them. Close the generator before anything that the items come from.
    """
    thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="read ahead")
    try:
        coming = deque(thread.submit(next, items, None) for _ in range(count))
        while (item := coming.popleft().result()) is not None:
            coming.append(thread.submit(next, items, None))
            yield item
    finally:
        thread.shutdown(cancel_futures=True)
