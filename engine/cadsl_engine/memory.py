"""Lets the plain build remember what a function gave, until something that it reads is changed."""

from collections import defaultdict
from collections.abc import Callable

from cadsl_engine.limits import Budget
from cadsl_engine.values import Value

CAPACITY = 200_000  # results, and the steps that they took, since those bound their size

Arguments = tuple[Value, ...]
Result = tuple[Value, int]  # with the steps that it took, which are paid again each time


class Results(dict[Arguments, Result]):
    """Those of one function. `reads` names the state that it reads."""

    def __init__(self, run: Callable[..., Value], reads: tuple[str, ...]) -> None:
        super().__init__()
        self.run = run
        self.reads = reads


class Memory:
    """Holds results only during a run, since between runs anything may write to the state."""

    def __init__(self) -> None:
        self.readers: defaultdict[str, dict[int, Results]] = defaultdict(dict)
        self.running = False
        self._held = 0

    def work_out(self, results: Results, arguments: Arguments, budget: Budget) -> Result:
        """The steps are left for the caller to pay."""
        before = budget.steps
        result = results.run(*arguments), before - budget.steps
        budget.steps = before
        if self._held > CAPACITY:
            self.forget_all()
        if self.running:
            if not results:
                for name in results.reads or ("",):
                    self.readers[name][id(results)] = results
            results[arguments] = result
            self._held += 1 + result[1]
        return result

    def forget_all(self) -> None:
        if self._held:
            self._held = 0
            for readers in self.readers.values():
                if readers:
                    forget(readers)


def forget(readers: dict[int, Results]) -> None:
    for results in readers.values():
        results.clear()
    readers.clear()
