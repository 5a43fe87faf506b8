import _thread
import threading

import pytest

from fsbench.basics.background import in_background, wait_for


def test_the_wait_hears_a_ctrl_c_that_does_not_wake_it():
    """As on Windows, `interrupt_main` only leaves word for the main thread, and ends no wait for a lock."""
    released = threading.Event()
    work = in_background(released.wait, 20)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
        wait_for(work)
    assert not work.done()
    with pytest.raises(TimeoutError):
        wait_for(work, 0.01)
    released.set()
    assert wait_for(work) is True
