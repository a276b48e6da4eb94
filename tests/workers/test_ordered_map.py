import gc
import os
import pickle
import signal
import subprocess
import sys
import time
from contextlib import closing
from itertools import count, islice
from multiprocessing import active_children

import pytest

from cadsl.faults import InputError
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from cadsl.workers import Parcel, ordered_map
from cadsl.workers.mapping import AHEAD


@pytest.mark.parametrize("jobs", [1, 2, 3])
def test_results_keep_their_order(jobs):
    sizes = [200_000, 1, 2, 100_000, 3, 4, 5] * 4
    assert list(ordered_map(sum, map(range, sizes), jobs=jobs)) == [n * (n - 1) // 2 for n in sizes]


def test_an_endless_stream_is_read_only_a_little_ahead():
    numbers, before = count(), set(active_children())
    with closing(ordered_map(str, numbers, jobs=2)) as results:
        assert list(islice(results, 3)) == ["0", "1", "2"]
    assert next(numbers) <= 3 + 2 * AHEAD
    assert set(active_children()) == before


def test_a_failure_is_raised_in_its_turn():
    results = ordered_map(int, ["1", "2", "three", "4"], jobs=2)
    assert [next(results), next(results)] == [1, 2]
    with pytest.raises(ValueError, match="three"):
        next(results)


def test_a_lost_worker_is_reported():
    with pytest.raises(InputError, match="worker process was stopped"):
        list(ordered_map(os._exit, [1, 1], jobs=2))


def test_ctrl_c_stops_every_worker_without_a_traceback():
    script = (
        "import signal, time, typer; from cadsl.workers import ordered_map\n"
        # Tests that were started in the background hand on an order to ignore it.
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def main():\n"
        "    for _ in ordered_map(time.sleep, [0.2, 0.2, 600, 600, 600], jobs=2):\n"
        "        print(flush=True)\n"
        "typer.run(main)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], start_new_session=True, **pipes) as run:
        run.stdout.readline()
        time.sleep(0.2)
        os.killpg(run.pid, signal.SIGINT)
        _, complaint = run.communicate(timeout=60)  # the pipes close only with the last worker
    assert run.returncode == 130
    assert "Traceback" not in complaint


def test_a_parcel_needs_no_disk(tmp_path):
    file = tmp_path / "idea.cadsl"
    file.write_text('proposal idea "Idea"\nrule tea "Tea":\n    text:\n        Tea is served.\n')
    parcel = pickle.dumps(Parcel.of(Loader(Library()), "counter-attack", [file]))
    file.unlink()
    rulebook = pickle.loads(parcel).load("counter-attack", None, ["idea"])
    assert rulebook.rules["tea"].text == "Tea is served."


def test_a_worker_finalises_nothing_of_its_parents(tmp_path):
    class Connection:
        def __del__(self):
            (tmp_path / str(os.getpid())).touch()

    gc.disable()
    try:
        dropped = Connection()
        dropped.cycle = dropped
        del dropped
        assert list(ordered_map(str, range(4), jobs=2)) == ["0", "1", "2", "3"]
    finally:
        gc.enable()
    gc.collect()
    assert [path.name for path in tmp_path.iterdir()] == [str(os.getpid())]


def test_bots_play_alike_where_workers_are_spawned_as_on_windows_and_macos(tmp_path):
    script = "import multiprocessing as m, cadsl.cli; m.set_start_method('spawn'); cadsl.cli.main()"
    for jobs in "12":
        words = ["simulate", "--game", "d20-football", "--matches", "2", "--jobs", jobs]
        subprocess.run([sys.executable, "-c", script, *words, "--out", tmp_path / jobs], check=True)
    alone, spawned = ([f.read_text() for f in sorted((tmp_path / j).iterdir())] for j in "12")
    assert len(alone) == 2
    assert alone == spawned
