import time

import pytest

from board_support import InMemory


@pytest.fixture
def api():
    return InMemory()


@pytest.fixture
def wait(monkeypatch):
    """Stops the time of day, and gives a function that moves it on by some seconds."""
    now = [float(int(time.time()))]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return lambda seconds: now.append(now.pop() + seconds)
