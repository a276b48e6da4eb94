"""The store's faults. Each is an `InputError`, so commands report it like any other."""

from typing import Self

from cadsl.faults import Fault, InputError, Place, error


class StoreError(InputError):
    """The database cannot be used, whatever is asked of it."""

    @classmethod
    def at(cls, where: str, cause: str, suggestion: str = "") -> Self:
        return cls([Fault(Place(where), cause, suggestion)])


class NoStore(StoreError):
    """Nothing has been stored at this address yet."""


class Stale(InputError):
    """A match has moved on from the head that the writer expected."""


class Busy(InputError):
    """The same request may succeed later."""

    @classmethod
    def because(cls, cause: str) -> Self:
        return cls([Fault(Place("the server"), cause, "Try again in a moment.")])


class NoSuchMatch(InputError):
    """No stored match has the id."""


def damaged(id: str, part: str) -> InputError:
    cause = f"This match's {part} are not as they were stored."
    return error(Place(id), cause, f"See: cadsl log verify {id}")
