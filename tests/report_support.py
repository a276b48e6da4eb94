"""Reports of sample logs, each made once."""

from functools import cache

from cadsl.comparison.request import Comparison, Editions, Workers
from cadsl.comparison.totals import Totals
from cadsl.judging.replay import judge
from cadsl.judging.source import Source
from cadsl.publishing.reports.comparison import diff_page, proposal_page
from cadsl.publishing.reports.match import match_report
from cadsl.publishing.reports.record import Record
from support import ROOT, shipped

REPLAYS = ROOT / "replays"
MATCH = min((REPLAYS / "league").glob("*.match"))
JACKPOT = REPLAYS / "disputes" / "jackpot-winner.match"

# Lines 7 to 9 are taken back, 12 is illegal but stands, 14 is false, and 15 is illegal.
RULED = """\
game: counter-attack
home: Leith
player H8 "Ada Novak" at 0,0 pace 4
player H9 at 5,5 pace 4
ball: H8
home movement
H8 move 1,0
H9 move 6,5
claim H9.at 6,5
ruling rewind 6 "knocked the table"
# Again.
H9 move 5,10    # a long way
ruling stands "nobody noticed"
claim H9.at 5,9
H8 move 6,0
"""


def source_of(log):
    return Source("test.match", log) if isinstance(log, str) else Source(str(log))


@cache
def html_of(log):
    return match_report(source_of(log), shipped()).html


@cache
def record_of(log):
    read, rulebook, notes = source_of(log).open(shipped())
    return Record(read, rulebook, judge(read, rulebook, notes, keep_going=True))


def tallied(comparison, logs, keep=5, odds=True):
    tally = Totals(keep)
    for compared in comparison.compare(map(source_of, logs), Workers(1), odds=odds):
        tally.add(compared)
    return tally


def proposal_html(name, logs, loader=None, game="counter-attack", simulated=None):
    comparison = Comparison.of_proposals(Editions(loader or shipped(), game, []), [name], [])
    return proposal_page(comparison, comparison.impact(tallied(comparison, logs), simulated)).html


def diff_html(first, second, logs, loader=None, game="counter-attack", keep=5):
    comparison = Comparison.of_versions(Editions(loader or shipped(), game, []), [first], [second])
    return diff_page(comparison, comparison.changes(), tallied(comparison, logs, keep, odds=False))
