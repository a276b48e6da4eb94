"""An event-sourced rules reference and replay adjudicator.

Only the names in `__all__` are public; every submodule is internal.
"""

TYPE_CHECKING = False  # so that a command can put off collections before `typing` is imported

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

if TYPE_CHECKING:
    from cadsl.api import check, find_rules, replay, replay_text
    from cadsl.checking.report import CheckReport
    from cadsl.faults import Fault, InputError
    from cadsl.judging.verdict import Verdict
    from cadsl.language.rulebook import Rule
    from cadsl_engine.events import Event, fold
else:
    # On first use, since every command and worker imports this package before its own part.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'cadsl' has no attribute {name!r}")
        from cadsl import api

        return globals().setdefault(name, getattr(api, name))

    def __dir__():
        return [*{*globals(), *__all__}]
