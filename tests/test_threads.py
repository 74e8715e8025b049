import time

import pytest

from inkglass.threads import map_in_threads


def test_nested_calls_finish_and_keep_their_order():
    def row(number):
        return map_in_threads(lambda other: time.sleep(0.001) or number * other, range(5))

    assert map_in_threads(row, range(7)) == [[a * b for b in range(5)] for a in range(7)]
    assert map_in_threads(row, []) == []


@pytest.mark.parametrize("faulty", range(4))
def test_an_error_reaches_the_caller_and_stops_the_rest(faulty):
    done = []

    def work(number):
        time.sleep(0.002)
        done.append(1 / (number - faulty))

    with pytest.raises(ZeroDivisionError):
        map_in_threads(work, range(5000))
    assert len(done) < 4000
