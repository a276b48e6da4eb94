"""An event-sourced rules reference and replay adjudicator.

Only the names in `__all__` are public; every submodule is internal.
"""

from cadsl.api import check, find_rules, replay, replay_text
from cadsl.checking.report import CheckReport
from cadsl.faults import Fault, InputError
from cadsl.judging.verdict import Verdict
from cadsl.language.rulebook import Rule
from cadsl_engine.events import Event, fold

__all__ = [
    "CheckReport",
    "Event",
    "Fault",
    "InputError",
    "Rule",
    "Verdict",
    "check",
    "find_rules",
    "fold",
    "replay",
    "replay_text",
]
