"""What a map needs of its workers, wherever they are."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Pool(NamedTuple):
    """`submit` hands out an item, and gives a function that waits for its result."""

    size: Callable[[], int]
    submit: Callable[[Any], Callable[[], Any]]
