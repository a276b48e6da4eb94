import shutil

import pytest

from board_support import Api
from cadsl.store.matches import Store


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    """Making its tables is slow, so it is done once."""
    path = tmp_path_factory.mktemp("empty") / "store.db"
    with Store(str(path), create=True):
        return path


@pytest.fixture
def api(empty_store, tmp_path):
    with Api.opened(shutil.copy(empty_store, tmp_path)) as api:
        yield api
