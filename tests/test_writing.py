"""No command harms a file that it did not write, and none leaves a file cut off."""

import errno
import os
from pathlib import Path

import pytest

from cadsl import writing
from cadsl.faults import InputError
from cadsl.publishing.output import write_site
from support import ROOT, run_cadsl

LOG = ROOT / "replays/disputes/jackpot-winner.match"
WRITERS = {
    "page.html": ("report", LOG, "--out"),
    "card.svg": ("explain", LOG, "--svg"),
    "card.png": ("explain", LOG, "--png"),
    "chat.md": ("explain", LOG, "--markdown", "--out"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_only_its_own_unedited_file_is_replaced(tmp_path, name):
    path = tmp_path / name
    command = (*WRITERS[name], path)
    path.write_bytes(b"mine")
    refused = run_cadsl(*command)
    assert (refused.returncode, path.read_bytes()) == (2, b"mine")
    assert "--force" in refused.stderr
    assert run_cadsl(*command, "--force").returncode == 0
    first = path.read_bytes()
    assert run_cadsl(*command, "--with", "steal-on-nine").returncode == 0
    assert path.read_bytes() != first
    path.write_bytes(first + b"my remark")
    assert run_cadsl(*command).returncode == 2
    assert [each.name for each in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("name", ["page.html", "card.svg", "card.png"])
def test_its_own_file_from_elsewhere_is_known_by_its_look(tmp_path, name):
    assert run_cadsl(*WRITERS[name], tmp_path / name).returncode == 0
    moved = (tmp_path / name).rename(tmp_path / f"moved-{name}")
    writing.save(moved, b"newer")
    assert moved.read_bytes() == b"newer"


def test_simulate_replaces_an_old_runs_log_but_not_an_edited_one(tmp_path):
    command = ("simulate", "--game", "d20-football", "--out", tmp_path)
    log = tmp_path / "original-bots-0001.match"
    log.write_text("# Played by bots (tactical, seed 1).\ngame: d20-football\n")
    assert run_cadsl(*command).returncode == 0
    log.write_text(edited := log.read_text() + "# We argued here.\n")
    assert (run_cadsl(*command).returncode, log.read_text()) == (2, edited)


def test_a_sheet_is_saved_with_the_mark_that_excel_needs(tmp_path):
    done = run_cadsl(
        "propose", "no-jackpot", LOG, "--no-trial", "--csv", "--out", tmp_path / "vote.csv"
    )
    assert (done.returncode, done.stdout) == (0, "")
    printed = run_cadsl("propose", "no-jackpot", LOG, "--no-trial", "--csv").stdout
    assert (tmp_path / "vote.csv").read_bytes() == printed.encode("utf-8-sig")


def test_printed_text_is_not_saved_as_a_web_page(tmp_path):
    done = run_cadsl("propose", "no-jackpot", LOG, "--out", tmp_path / "vote.html")
    assert (done.returncode, [*tmp_path.iterdir()]) == (2, [])
    assert "--html" in done.stderr


def test_a_full_disk_leaves_no_part_of_a_new_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        writing.create(tmp_path / "new.match", b"game: race\n")
    assert list(tmp_path.iterdir()) == []


def test_a_build_that_was_cut_short_does_not_block_the_next(tmp_path, monkeypatch):
    def interrupt_at_the_second(spare, target):
        if target.name == "b.html":
            raise KeyboardInterrupt
        os.replace(spare, target)

    write_site(tmp_path, {"a.html": b"1", "b.html": b"1"})
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", interrupt_at_the_second)
        with pytest.raises(KeyboardInterrupt):
            write_site(tmp_path, {"a.html": b"2", "b.html": b"2"})
    write_site(tmp_path, {"a.html": b"3", "b.html": b"3"})
    assert [path.read_text() for path in tmp_path.glob("*.html")] == ["3", "3"]
