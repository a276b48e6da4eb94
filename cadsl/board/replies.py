"""What the board answers with: data, a file, or faults."""

from base64 import b64encode
from typing import Any, NamedTuple

from cadsl.faults import InputError
from cadsl.versions.library import SUFFIX

Json = dict[str, Any]


class Reply(NamedTuple):
    """`status` is as in HTTP. The `body` of a file holds its `name`, `type` and `base64`."""

    body: Json
    status: int = 200
    is_file: bool = False


def file_reply(name: str, media_type: str, content: bytes) -> Reply:
    body = {"name": name, "type": media_type, "base64": b64encode(content).decode()}
    return Reply(body, is_file=True)


def refusal(status: int, cause: str, suggestion: str = "") -> Reply:
    fault = {"line": None, "column": None, "cause": cause, "suggestion": suggestion}
    return Reply({"faults": [fault]}, status)


def describe_faults(problem: InputError) -> list[Json]:
    """A `line` is the log's. A fault in a rule file has its place in its cause."""
    faults = []
    for (file, line, column), cause, suggestion in problem.faults:
        if file.endswith(SUFFIX) and line:
            line, cause = 0, f"{file}:{line}:{column}: {cause}"
        if suggestion.startswith("(rule "):  # an id, which says nothing to a player
            suggestion = ""
        place = {"line": line or None, "column": column if line else None}
        faults.append(place | {"cause": cause, "suggestion": suggestion})
    return faults
