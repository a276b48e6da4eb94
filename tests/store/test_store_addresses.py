import pytest

from cadsl.records.errors import StoreError
from cadsl.store.address import locate, shown
from cadsl.store.matches import Store
from store_support import PASSWORD, sql


def test_the_flag_beats_the_variable_which_beats_the_default(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CADSL_DB", raising=False)
    assert shown(locate(None)).endswith("cadsl/matches.db")
    monkeypatch.setenv("CADSL_DB", "sqlite:///league.db")
    assert shown(locate(None)) == str(tmp_path / "league.db")
    assert shown(locate("cup?.db")) == str(tmp_path / "cup?.db")


@pytest.mark.parametrize(
    "address",
    [
        "",
        "sqlite://",
        "sqlite://league.db",
        "sqlite:///:memory:",
        "mysql://ann:secret@example/league",
        "postgresql:/ann:secret@example/league",
        "postgresql://ann:secret/league",
        "postgresql://ann:my@secret@example/league",
        "host=example password=secret",
        "dbname=league user=ann",
        "service=league",
    ],
)
def test_a_mistyped_address_is_refused_and_not_repeated(address):
    with pytest.raises(StoreError) as raised:
        locate(address)
    assert "secret" not in str(raised.value)


def test_a_server_that_refuses_or_is_absent_is_named_without_the_password(postgres, tmp_path):
    wrong = postgres.replace(PASSWORD, "secret")
    absent = f"postgresql://cadsl@/postgres?host={tmp_path}&password=secret"
    for address, cause in [(wrong, "password authentication failed"), (absent, "connection")]:
        with pytest.raises(StoreError, match=f"^postgresql://cadsl.*{cause}") as raised:
            Store(address, create=True)
        assert "secret" not in str(raised.value)


def test_a_file_that_is_no_store_is_left_alone(tmp_path):
    log, other = tmp_path / "final.match", tmp_path / "accounts.db"
    log.write_text("game: race\n" * 50)
    sql(str(other), "CREATE TABLE accounts (name)")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    causes = {
        log: "not a store",
        other: "another program",
        tmp_path: "Cannot open",
        log / "a": "folder",
    }
    for path, cause in causes.items():
        with pytest.raises(StoreError, match=cause):
            Store(str(path), create=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
