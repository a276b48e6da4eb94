"""The ways in which play can fail to go on."""


class Refused(Exception):
    """A rule turns an input down. An `unclear` input is not illegal: it says too little."""

    def __init__(
        self, rule: str, reason: str, line: int | None = None, *, unclear: bool = False
    ) -> None:
        super().__init__(reason)
        self.rule = rule
        self.reason = reason
        self.line = line
        self.unclear = unclear
        self.at_end = False  # found once the inputs had run out, so a further one might mend it


class OutOfTurn(Refused):
    """No question takes the input."""


class Unstated(Exception):
    """A rule needs a value that the position left out. `piece` is None for the match's own."""

    def __init__(self, piece: str | None, name: str) -> None:
        super().__init__(piece, name)
        self.piece = piece
        self.name = name
        self.line = 0


class Overrun(Exception):
    """A rule passed one of the engine's limits, or asked for something that cannot be."""


class RuleFault(Exception):
    """A rule file went wrong while it ran."""

    def __init__(self, rule: str, file: str, line: int, column: int, cause: str) -> None:
        super().__init__(rule, file, line, column, cause)
        self.rule = rule
        self.file = file
        self.line = line
        self.column = column
        self.cause = cause


class NextPhase(Exception):
    """Unwinds the call stack on the way to another phase."""
