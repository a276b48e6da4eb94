import errno
import os

import pytest

from cadsl import InputError
from cadsl.writing import write_whole
from support import run_cadsl

TYPED = "Game: counter-attack\r\nplayer h8 at (0, 0)\r\nball: h8\r\n1. H8 passes to 3, 0\r\n"
CLEAN = "game: counter-attack\nplayer H8 at 0,0\nball: H8\nH8 pass 3,0\n"


def test_check_then_format_a_folder_with_one_bad_file(tmp_path):
    good, bad = tmp_path / "good.match", tmp_path / "bad.match"
    good.write_bytes(TYPED.encode("utf-16"))
    good.chmod(0o640)
    checked = run_cadsl("fmt", "--check", cwd=tmp_path)
    assert (checked.returncode, good.read_bytes()) == (1, TYPED.encode("utf-16"))
    assert "good.match" in checked.stdout
    bad.write_text(CLEAN + "H8 mvoe 1,0 \n")
    done = run_cadsl("fmt", cwd=tmp_path)
    assert (done.returncode, good.read_bytes()) == (2, CLEAN.encode())
    assert done.stderr.startswith("bad.match:5:4:")
    assert bad.read_text() == CLEAN + "H8 mvoe 1,0 \n"
    assert good.stat().st_mode & 0o777 == 0o640
    assert run_cadsl("fmt", "--check", good).returncode == 0


def test_the_input_is_formatted_to_the_output():
    assert run_cadsl("fmt", "-", input=TYPED).stdout == CLEAN


def test_a_full_disk_leaves_the_file_as_it_was(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "x.match"
    path.write_text("before")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_whole(path, b"after")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("x.match", "before")]
