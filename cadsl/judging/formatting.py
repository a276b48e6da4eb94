"""The clean form of a log. Every line keeps its number, so verdicts and rewinds keep theirs."""

from dataclasses import replace

from cadsl.faults import Place, error
from cadsl.files import AssumedText, split_lines
from cadsl.judging.replay import open_log
from cadsl.language.rulebook import Rulebook
from cadsl.logs.arguments import ArgumentReader
from cadsl.logs.lines import PLAIN, Line, comment_of
from cadsl.logs.position import RULE_HEADERS, PositionReader
from cadsl.logs.reader import Log, rule_names
from cadsl.logs.tidy import Tidier
from cadsl.versions.loader import Loader


def format_log(text: str, file: str, loader: Loader) -> str:
    """Raises `InputError` if the log cannot be read. An illegal line is no obstacle."""
    log, rulebook, _ = open_log(text, file, loader)
    clean = clean_form(text, log, rulebook)
    again = open_log(clean, file, loader)[0]
    if (again.position, again.entries) != (log.position, log.entries):
        cause = "Formatting this log would change what it says."
        raise error(Place(file), cause, "It is unchanged; please report this.")
    return clean


def clean_form(text: str, log: Log, rulebook: Rulebook) -> str:
    """`log` is `text` as these rules read it."""
    program = rulebook.program
    arguments = ArgumentReader(program)
    tidier, free_text = Tidier(program, arguments), PositionReader(program, arguments).free_text
    titled = any(line.key == "title" for line in log.lines.values())

    def said(line: Line) -> str:
        if line.key in RULE_HEADERS:
            return f"{line.key}: {' '.join(rule_names(line))}".rstrip()
        if line.key in free_text or line.meant:
            return line.bare
        return replace(line, tokens=[tidier.cased(token) for token in line.tokens]).bare

    written = []
    for number, whole in enumerate(split_lines(text), 1):
        comment, line = comment_of(whole), log.lines.get(number)
        if number in log.titles:
            first = number == log.titles[0] and not titled
            written.append(("title: " if first else "# ") + whole.strip(" \t"))
        elif isinstance(text, AssumedText) and not whole.isascii():
            written.append(whole)  # what looks like a space or a quote may be half of a letter
        elif line is not None and line.meant != ():
            written.append(_commented(said(line), line, comment))
        elif comment or not whole.translate(PLAIN).strip():
            written.append(comment and whole.rstrip())
        else:
            written.append(f"# {whole.strip()}")
    return "\n".join(written).rstrip("\n") + "\n"


def _commented(said: str, line: Line, comment: str) -> str:
    """A comment keeps its column if it can. A timestamp becomes one; a list number goes."""
    column = len(line.text.rstrip()) - len(comment) if comment else 0
    if line.stamped:
        comment = f"{comment}  {line.lead}" if comment else f"# {line.lead}"
    if not comment:
        return said
    return said.ljust(max(column, len(said) + (1 if column > len(said) else 2))) + comment
