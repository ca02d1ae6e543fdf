import signal
import tracemalloc

import pytest

MOST_SECONDS = 60
MOST_BYTES = 150_000_000


@pytest.fixture
def capped():
    """Fails a test that runs away. The caps are far above what any of them needs."""

    def out_of_time(*_):
        pytest.fail(f"took over {MOST_SECONDS} seconds of CPU")

    before = signal.signal(signal.SIGPROF, out_of_time)
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    tracemalloc.start()
    yield
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    signal.setitimer(signal.ITIMER_PROF, 0)
    signal.signal(signal.SIGPROF, before)
    assert peak < MOST_BYTES
