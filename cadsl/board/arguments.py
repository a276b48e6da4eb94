"""Checks what a request gives against the annotations of the function that answers it.

Pydantic would do this, but it is compiled code that a browser would have to fetch and start.
"""

import re
from base64 import b64decode
from collections.abc import Callable, Mapping, Sequence
from inspect import signature
from types import UnionType
from typing import Annotated, Any, NotRequired, Union, get_args, get_origin, is_typeddict

from cadsl.board.replies import Json
from cadsl.faults import Place, error
from cadsl.files import decode

Name = Annotated[str, range(1, 201)]

_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list"}
_WHOLE = re.compile(r"\s*([+-]?[0-9]{1,99})(\.0+)?\s*")
_SURROGATE = re.compile("[\ud800-\udfff]")


class MalformedRequest(Exception):
    def __init__(self, name: str, why: str) -> None:
        super().__init__(f"Cannot use {name!a}: {why}.")


def arguments(
    answer: Callable[..., object],
    path: Mapping[str, str],
    query: Mapping[str, Sequence[str]],
    body: object,
) -> Json:
    """The values for `answer` after its first. A trailing `_` is no part of a name.

    `Annotated[kind, range(...)]` bounds a number, or the length of a text or a list.
    """
    wanted = {each.name.rstrip("_"): each for each in [*signature(answer).parameters.values()][1:]}
    if not isinstance(body, dict):
        raise MalformedRequest("body", "it should be an object")
    for name in body:
        if name not in wanted or name in path:
            raise MalformedRequest(name, "this request takes no such value")
    found = {}
    for name, parameter in wanted.items():
        if spelled := [path[name]] if name in path else query.get(name):
            found[parameter.name] = _checked(name, spelled, parameter.annotation, spelled=True)
        elif name in body:
            found[parameter.name] = _checked(name, body[name], parameter.annotation, spelled=False)
        elif parameter.default is parameter.empty:
            raise MalformedRequest(name, "it is missing")
    return found


def uploaded(name: str, text: str | None, base64: str | None) -> str:
    """A file comes as `base64`, since its encoding is not known."""
    if (text is None) == (base64 is None):
        raise error(Place(name), "Give the file as either 'text' or 'base64'.")
    try:
        content = b64decode(base64 or "", validate=True)
    except ValueError:
        raise error(Place(name), "This is not base64.") from None
    return decode(content, name) if text is None else text


def _checked(name: str, value: Any, annotation: Any, *, spelled: bool) -> Any:
    """A value that is `spelled` in an address is a list of texts, one for each time it is given."""
    outer, inner = get_origin(annotation), get_args(annotation)
    if outer in (UnionType, Union, NotRequired):
        if value is None and type(None) in inner:
            return None
        objects = [each for each in inner if is_typeddict(each) and isinstance(value, dict)]
        return _checked(name, value, (objects or inner)[0], spelled=spelled)
    if is_typeddict(annotation):
        fields = annotation.__annotations__
        if not annotation.__required_keys__ <= value.keys() <= fields.keys():
            raise MalformedRequest(name, f"its keys are {', '.join(fields)}")
        return {key: _checked(key, value[key], fields[key], spelled=False) for key in value}
    if outer is Annotated:
        value, within = _checked(name, value, inner[0], spelled=spelled), inner[1]
        measured, what = (value, "it") if isinstance(value, int) else (len(value), "its length")
        if measured not in within:
            raise MalformedRequest(name, f"{what} should be from {within[0]} to {within[-1]}")
        return value
    kind = list if outer is Sequence else annotation
    if spelled and kind is not list:
        value = value[-1]
        if kind is int and (number := _WHOLE.fullmatch(value)):
            value = int(number[1])
    if type(value) is not kind or (isinstance(value, str) and _SURROGATE.search(value)):
        raise MalformedRequest(name, f"it should be {_KINDS[kind]}")
    if kind is list:
        return [_checked(name, item, inner[0], spelled=False) for item in value]
    return value
