"""`--encoding`, which every command takes, since all of them may read a user's files."""

import codecs
import os
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption

from cadsl.files import ENCODING_VARIABLE


class CommandWithEncoding(TyperCommand):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.params.append(
            TyperOption(
                param_decls=["--encoding"],
                metavar="NAME",
                help="The encoding of files that are not Unicode, such as cp1250.",
                envvar=ENCODING_VARIABLE,
                expose_value=False,
                callback=_use,
            )
        )


def _use(context: Any, _: Any, name: str | None) -> None:
    if not name:
        return
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise typer.BadParameter(f"There is no encoding {name!r}. Try cp1250 or cp1251.") from None
    before = os.environ.get(ENCODING_VARIABLE, "")
    os.environ[ENCODING_VARIABLE] = codecs.lookup(name).name
    context.call_on_close(lambda: os.environ.update({ENCODING_VARIABLE: before}))
