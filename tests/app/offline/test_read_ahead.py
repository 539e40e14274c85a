import threading
from contextlib import closing
from itertools import count

import pytest

from app.offline.read_ahead import read_ahead


def test_items_come_in_order_from_another_thread():
    made = ((number, threading.current_thread()) for number in range(50))
    numbers, threads = zip(*read_ahead(made, 3), strict=True)
    assert numbers == tuple(range(50))
    assert threading.current_thread() not in threads


def test_an_error_comes_after_the_items_before_it():
    taken = []
    with pytest.raises(ZeroDivisionError):
        taken.extend(read_ahead((6 // number for number in (3, 2, 1, 0, 6)), 4))
    assert taken == [2, 3, 6]


def test_it_reads_no_farther_ahead_than_it_is_told():
    endless = count()
    with closing(read_ahead(endless, 3)) as numbers:
        assert next(numbers) == 0
    assert next(endless) <= 4
