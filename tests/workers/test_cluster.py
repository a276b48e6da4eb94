import os
import signal

import pytest

from cadsl.comparison.request import Comparison, Editions, Workers
from cadsl.faults import InputError
from cadsl.judging.source import Source
from cadsl.workers import ordered_map
from comparison_support import GAME, TACKLE, log_of
from support import shipped

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        silence_logs=50,
    ) as running:
        yield running


@pytest.mark.thorough
def test_workers_need_no_files_and_one_may_be_lost(cluster, tmp_path):
    file = tmp_path / "plain.cadsl"
    file.write_text('proposal plain "P"\namend dice because "R.":\n    die standard = 1 to 6\n')
    comparison = Comparison.of_proposals(Editions(shipped(), GAME, [file]), [file], [])
    file.unlink()
    logs = [
        Source(f"{number}.match", log_of(TACKLE, f"A4 rolls *\nH8 rolls {number % 5 + 2}"))
        for number in range(40)
    ]
    with distributed.Client(cluster, set_as_default=False) as client:
        victim, *_ = client.run(os.getpid).values()
    results = comparison.compare(logs, Workers(scheduler=cluster.scheduler_address), odds=True)
    spread = [next(results) for _ in range(5)]
    os.kill(victim, signal.SIGKILL)
    spread += results
    assert all(each.incidents for each in spread)
    assert spread == list(comparison.compare(logs, Workers(jobs=1), odds=True))


@pytest.mark.thorough
def test_a_failure_on_a_worker_is_raised_here(cluster):
    with pytest.raises(ValueError, match="three"):
        list(ordered_map(int, ["1", "three"], scheduler=cluster.scheduler_address))


def test_a_malformed_address_is_explained():
    with pytest.raises(InputError, match="Cannot reach a Dask scheduler"):
        list(ordered_map(int, ["1"], scheduler="nonsense://127.0.0.1"))
