import pytest

from board_support import Api


@pytest.fixture
def api(tmp_path):
    with Api.opened(tmp_path / "store.db") as opened:
        yield opened
