"""Tells a title above a log's headers from a line of the log that was mistyped."""

import re
from collections.abc import Collection

from cadsl.logs.arguments import ArgumentReader, quote
from cadsl.logs.lines import Line, Misread
from cadsl.logs.spellings import verb_spellings
from cadsl_engine.inputs import DECLINES, ROLLS
from cadsl_engine.program import Program

_WAY_OUT = "If it is a title, begin it with 'title:' or '#'."
_SHORT = 3  # words, beyond which a line reads as prose and not as a header with its value


class TitleReader:
    """`unsaid` holds the game's versions and overlays, bar those that the headers settle."""

    def __init__(
        self,
        program: Program,
        arguments: ArgumentReader,
        headers: Collection[str],
        unsaid: Collection[str],
    ) -> None:
        self.program = program
        self.arguments = arguments
        self.headers = headers
        self.unsaid = unsaid

    def check(self, line: Line) -> None:
        """Refuse a title that might have been meant to bear on the verdict."""
        from difflib import get_close_matches

        program = self.program
        words = [word.strip(".,:;=").lower() for word in line.bare.split()]
        run = "-" + "-".join(re.findall(r"\w+", line.bare.lower())) + "-"
        for edition in self.unsaid:
            if f"-{edition}-" in run:
                cause = f"This may be a title, or may mean the log to be judged under {edition}."
                raise Misread(-1, cause, f"Name its rules under 'rules:' or 'with:'. {_WAY_OUT}")
        verbs = verb_spellings([ROLLS, DECLINES, *(verb.word for verb in program.verbs.values())])
        acts = words[0] in (*program.roster.sides, *program.roster.officials, "claim", "ruling")
        if (
            any(self.arguments.piece_id(word) for word in words[:2])
            or any(re.fullmatch(r"\(?-?\d+,-?\d+\)?", word) for word in words)
            or (acts and len(words) > 1 and (words[1] in verbs or words[1] in program.facts))
        ):
            cause = "This may be a title, or a line of the log that is mistyped or misplaced."
            raise Misread(-1, cause, f"Mend it, and move it below the headers. {_WAY_OUT}")
        close = get_close_matches(words[0][:100], self.headers, n=1, cutoff=0.75)
        like_a_header = len(words) > 1 and (line.key or len(words) <= _SHORT)
        if (close and like_a_header and "v" not in words) or (line.key and len(words) <= 2):
            meant = f"the header '{close[0]}:' mistyped" if close else "a header that is unknown"
            cause = f"{quote(line.bare)} may be a title, or {meant}."
            raise Misread(-1, cause, _WAY_OUT)
