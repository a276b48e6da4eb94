"""Bounds on what a rule file may cost, since proposals come from strangers."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, TypeVar

from cadsl_engine.errors import Overrun, Unstated

MAX_STEPS = 500_000  # between one input and the next
MAX_RECURSION = 24
MAX_INT = 10**15
MAX_LIST = 2_000
MAX_TEXT = 2_000
SHORT = 16  # items in a list that is joined or searched at the cost of so many nodes of syntax

T = TypeVar("T")

# What a rule's code raises when it goes wrong.
FAILURES = (Unstated, Overrun, RecursionError, ArithmeticError, LookupError, TypeError, ValueError)


class Budget:
    """The steps that remain. `spare` steps are for wording alone."""

    __slots__ = ("spare", "steps")

    def __init__(self) -> None:
        self.steps = self.spare = MAX_STEPS

    def refill(self) -> None:
        self.steps = self.spare = MAX_STEPS

    def aside(self, otherwise: T, routine: Callable[..., T], *arguments: Any) -> T:
        """Work out something that the logic's hash does not cover, so no verdict may turn on it."""
        steps = self.steps
        if self.spare <= 0:
            return otherwise
        self.steps, self.spare = self.spare, 0  # no wording inside this one is ever read
        try:
            return routine(*arguments)
        except FAILURES:
            return otherwise
        finally:
            self.steps, self.spare = steps, self.steps

    def tick(self, steps: int = 1) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise Overrun(f"it took more than {MAX_STEPS:,} steps without asking for an input")

    def spend(self, items: tuple[T, ...], each: int = 1) -> tuple[T, ...]:
        """Pay for going through a list."""
        self.steps -= len(items) * each
        if self.steps < 0:
            self.tick()
        return items

    def spend_if_long(self, items: tuple[T, ...]) -> tuple[T, ...]:
        """Pay for a list that was joined, or is to be searched or compared."""
        return items if len(items) <= SHORT else self.spend(bounded_list(items))


class Recursion:
    depth = 0

    def nested(self, routine: Callable[..., T]) -> Callable[..., T]:
        """Count the depth of a routine that can reach itself."""

        def counted(*arguments: Any) -> T:
            if self.depth >= MAX_RECURSION:
                raise Overrun(f"it called itself more than {MAX_RECURSION} deep")
            self.depth += 1
            try:
                return routine(*arguments)
            finally:
                self.depth -= 1

        return counted


def bounded_int(number: int | None) -> int | None:
    if number is not None and not -MAX_INT <= number <= MAX_INT:
        raise Overrun(f"it made a number beyond {MAX_INT:,}")
    return number


def bounded_list(items: tuple[T, ...]) -> tuple[T, ...]:
    if len(items) > MAX_LIST:
        raise Overrun(f"it made a list of more than {MAX_LIST:,} items")
    return items


def collect(items: Iterable[T]) -> tuple[T, ...]:
    made = tuple(islice(items, MAX_LIST + 1))
    return made if len(made) <= MAX_LIST else bounded_list(made)


def span(low: int, high: int) -> tuple[int, ...]:
    numbers = range(low, high + 1)
    return tuple(numbers) if high - low < MAX_LIST else collect(numbers)


def sentence(*parts: str) -> str:
    return "".join(parts)[:MAX_TEXT]


def bounded_text(*parts: str) -> str:
    text = "".join(parts)
    if len(text) > MAX_TEXT:
        raise Overrun(f"it made a text of more than {MAX_TEXT:,} characters")
    return text
