"""Lets the plain build remember what a function gave, until something that it reads is changed."""

from collections import defaultdict
from collections.abc import Callable
from itertools import compress

from cadsl_engine.limits import Budget
from cadsl_engine.values import Value

CAPACITY = 200_000  # results, and the steps that they took, since those bound their size
NOTHING = ""  # stands for what is read by a function that reads no state

Result = tuple[Value, int]  # with the steps that it took, which are paid again each time


class Results(dict[Value, Result]):
    """Those of one function, by its arguments or its only one. `reads` names the state it reads."""

    __slots__ = ("budget", "memory", "readers", "run")

    def __init__(
        self, run: Callable[..., Value], reads: tuple[str, ...], memory: "Memory", budget: Budget
    ) -> None:
        self.run: Callable[[Value], Value] = run
        if run.__code__.co_argcount != 1:
            self.run = lambda arguments: run(*arguments)
        self.readers = [memory.readers[name] for name in reads or (NOTHING,)]
        self.memory, self.budget = memory, budget

    def __missing__(self, key: Value) -> Result:
        """The steps are left for the caller to pay."""
        memory, before = self.memory, self.budget.steps
        result = self.run(key), before - self.budget.steps
        self.budget.steps = before
        if memory.held > CAPACITY:
            memory.empty()
        if memory.running:
            if not self:
                for readers in self.readers:
                    readers[id(self)] = self
            self[key] = result
            memory.held += 1 + result[1]
        return result

    def overrun(self, key: Value, steps: int) -> None:
        """There were not that many steps left: run it, so that the fault is found in its place."""
        self.budget.steps += steps
        self.run(key)


class Memory:
    """Holds results only during a run or along a trail, since otherwise anything may write."""

    def __init__(self) -> None:
        self.readers: defaultdict[str, dict[int, Results]] = defaultdict(dict)
        self.running = False
        self.held = 0

    def forget_all(self) -> None:
        """But for the results that follow from their arguments alone."""
        for name in compress(self.readers, self.readers.values()):
            if name != NOTHING:
                forget(self.readers[name])

    def empty(self) -> None:
        self.held = 0
        for readers in self.readers.values():
            forget(readers)


def forget(readers: dict[int, Results]) -> None:
    for results in readers.values():
        results.clear()
    readers.clear()
