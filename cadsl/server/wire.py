"""What all the routes share: how they reach the club, and how requests and faults are spelled."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict

from cadsl.faults import InputError
from cadsl.server.club import Club
from cadsl.server.guards import MAX_BODY
from cadsl.server.questions import Json
from cadsl.versions.library import SUFFIX


class Body(BaseModel):
    # With a limit on strings, pydantic also refuses one that is not Unicode.
    model_config = ConfigDict(extra="forbid", strict=True, str_max_length=MAX_BODY)


async def _club(request: Request) -> Club:
    club: Club = request.app.state.club
    return club


TheClub = Annotated[Club, Depends(_club)]


def describe_faults(problem: InputError) -> list[Json]:
    """A `line` is the log's. A fault in a rule file has its place in its cause."""
    faults = []
    for (file, line, column), cause, suggestion in problem.faults:
        if file.endswith(SUFFIX) and line:
            line, cause = 0, f"{file}:{line}:{column}: {cause}"
        place = {"line": line or None, "column": column if line else None}
        faults.append(place | {"cause": cause, "suggestion": suggestion})
    return faults
