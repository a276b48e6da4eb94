"""Reads an `.incidents` file: many short logs, written as a tree so that they share beginnings."""

import re
from collections.abc import Callable, Container, Iterator

from cadsl.faults import Place, error, suggest
from cadsl.files import check_size, split_lines
from cadsl.logs.lines import MAX_LINES, comment_of

SUFFIX = ".incidents"

_DEFINITIONS = {
    "let": (re.compile(r"let ([\w-]+) = (.*)"), "let NAME = WORDS"),
    "usual": (re.compile(r"usual (\S+)((?: \S+ \S+)+)"), "usual KIND ATTRIBUTE VALUE ..."),
}
_NAME = re.compile(r"\$([\w-]*)")
_STEP = re.compile(r'(?:"[^"]*"|[^;])++')
_HEADER = re.compile(r"([\w-]+):\s*(.*)")


def read_incidents(
    text: str, file: str, kinds_of: Callable[[str, Place], Container[str]]
) -> Iterator[tuple[int, str]]:
    """Each incident's last line and its log. `kinds_of` gives a game's kinds of piece."""
    every = split_lines(text, MAX_LINES + 1)
    if len(every) > MAX_LINES:
        raise error(Place(file, MAX_LINES), f"This file has over {MAX_LINES:,} lines.", "Split it.")
    rows = [
        (number, row.expandtabs(4))
        for number, row in enumerate(every, 1)
        if row.strip() and not row.lstrip().startswith("#")
    ]
    names: dict[str, str] = {}
    usual: dict[str, dict[str, str]] = {}
    branch: list[tuple[int, list[str]]] = []
    for (number, row), (_, following) in zip(rows, [*rows[1:], (0, "")], strict=False):
        place, comment = Place(file, number), comment_of(row)
        said = " ".join(_filled(row.rstrip().removesuffix(comment), names, place).split())
        if not branch:
            if not said.startswith("game:"):
                cause = "The first line has to say which game this is."
                raise error(place, cause, "Begin with 'game: NAME'.")
            kinds = kinds_of(said.partition(";")[0].removeprefix("game:").strip(), place)
            branch.append((-1, _steps(said, "")))
        elif (word := said.partition(" ")[0]) in _DEFINITIONS:
            found = _definition(word, said, _depth(row), place)
            if word == "let":
                names[found[1]] = found[2]
            else:
                words = found[2].split()
                usual[found[1]] = dict(zip(words[::2], words[1::2], strict=True))
        else:
            branch = [each for each in branch if each[0] < _depth(row)]
            branch.append((_depth(row), _steps(said, comment)))
            if _depth(following) <= _depth(row):
                lines = [_completed(line, usual) for _, steps in branch for line in steps]
                lines.sort(key=lambda line: not (_HEADER.match(line) or line.split()[0] in kinds))
                yield number, "\n".join(lines) + "\n"
    if len(branch) < 2:
        raise error(Place(file), "There is no incident in this file.", "Add one, or remove it.")


def _definition(word: str, said: str, depth: int, place: Place) -> re.Match[str]:
    form, example = _DEFINITIONS[word]
    if depth:
        raise error(place, f"A '{word}' is not part of any incident.", "Move it to the margin.")
    if found := form.fullmatch(said):
        return found
    raise error(place, f"Cannot read this '{word}'.", f"Write '{example}'.")


def _depth(row: str) -> int:
    return len(row) - len(row.lstrip())


def _filled(said: str, names: dict[str, str], place: Place) -> str:
    size = len(said)

    def value(found: re.Match[str]) -> str:
        nonlocal size
        if found[1] not in names:
            hint = suggest(found[1], names, f"Write 'let {found[1] or 'NAME'} = ...' above it.")
            raise error(place, f"Nothing is called '{found[0]}'.", hint)
        size += len(names[found[1]])
        check_size(size, place.file)
        return names[found[1]]

    return _NAME.sub(value, said)


def _steps(said: str, comment: str) -> list[str]:
    """A comment, and so a mark, belongs to the last step of its line."""
    steps = [step.strip() for step in _STEP.findall(said) if step.strip()]
    return [*steps[:-1], *(f"{last}  {comment}".rstrip() for last in steps[-1:])]


def _completed(line: str, usual: dict[str, dict[str, str]]) -> str:
    comment = comment_of(line)
    words = line.removesuffix(comment).split()
    left_out = [f"{n} {value}" for n, value in usual.get(words[0], {}).items() if n not in words]
    return " ".join([*words, *left_out, comment]) if left_out else line
