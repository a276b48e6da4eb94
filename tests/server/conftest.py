import shutil

import pytest

from board_support import Api
from cadsl.server.club import Club
from cadsl.store.matches import Store
from support import shipped


@pytest.fixture(scope="session")
def application(tmp_path_factory):
    """A client of the routes, and an empty store. Both are slow to make, so it is done once."""
    empty = tmp_path_factory.mktemp("empty") / "store.db"
    with Api.opened(empty) as api:
        pass
    return api.client, empty


@pytest.fixture
def api(application, tmp_path):
    client, empty = application
    with Store(str(shutil.copy(empty, tmp_path))) as store:
        client.app.app.state.club = Club(store, shipped())
        yield Api(store, client)
