"""Lets the plain build remember what a function gave, until something that it reads is changed."""

from collections import defaultdict
from collections.abc import Callable

from cadsl_engine.limits import Budget
from cadsl_engine.values import Value

CAPACITY = 200_000  # results, and the steps that they took, since those bound their size

Result = tuple[Value, int]  # with the steps that it took, which are paid again each time


class Results(dict[Value, Result]):
    """Those of one function, by its arguments or its only one. `reads` names the state it reads."""

    __slots__ = ("budget", "memory", "reads", "run")

    def __init__(
        self, run: Callable[..., Value], reads: tuple[str, ...], memory: "Memory", budget: Budget
    ) -> None:
        self.run: Callable[[Value], Value] = run
        if run.__code__.co_argcount != 1:
            self.run = lambda arguments: run(*arguments)
        self.reads, self.memory, self.budget = reads or ("",), memory, budget

    def __missing__(self, key: Value) -> Result:
        """The steps are left for the caller to pay."""
        memory, before = self.memory, self.budget.steps
        result = self.run(key), before - self.budget.steps
        self.budget.steps = before
        if memory.held > CAPACITY:
            memory.forget_all()
        if memory.running:
            if not self:
                for name in self.reads:
                    memory.readers[name][id(self)] = self
            self[key] = result
            memory.held += 1 + result[1]
        return result

    def overrun(self, key: Value, steps: int) -> None:
        """There were not that many steps left: run it, so that the fault is found in its place."""
        self.budget.steps += steps
        self.run(key)


class Memory:
    """Holds results only during a run, since between runs anything may write to the state."""

    def __init__(self) -> None:
        self.readers: defaultdict[str, dict[int, Results]] = defaultdict(dict)
        self.running = False
        self.held = 0

    def forget_all(self) -> None:
        if self.held:
            self.held = 0
            for readers in self.readers.values():
                if readers:
                    forget(readers)


def forget(readers: dict[int, Results]) -> None:
    for results in readers.values():
        results.clear()
    readers.clear()
