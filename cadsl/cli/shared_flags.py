"""The flags that many commands share and none has to know of: `--encoding`, `--out`, `--force`."""

import codecs
import io
import os
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption

from cadsl.files import ENCODING_VARIABLE

# PowerShell's `>` changes the encoding, so these can save what they print by themselves.
_PRINTS_A_FILE = ("cards", "diff", "explain", "export", "propose", "replay", "table")


class SharedFlags(TyperCommand):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._add(
            "--encoding",
            "The encoding of files that are not Unicode, such as cp1250.",
            metavar="NAME",
            envvar=ENCODING_VARIABLE,
            callback=_use_encoding,
        )
        if self.name in _PRINTS_A_FILE:
            self._add("--out", "Save it, instead of printing.", metavar="FILE", callback=_note_out)
        if any("--out" in each.opts for each in self.params):
            told = "Write over a file that cadsl did not write, or that was edited."
            self._add("--force", told, is_flag=True, default=False, callback=_force)

    def _add(self, flag: str, told: str, **details: Any) -> None:
        self.params.append(
            TyperOption(param_decls=[flag], help=told, expose_value=False, **details)
        )

    def invoke(self, ctx: Any) -> Any:
        if (out := ctx.meta.get("out")) is None:
            return super().invoke(ctx)
        from cadsl.writing import save

        # Without a byte-order mark, Excel takes UTF-8 for an older encoding.
        encoding = "utf-8-sig" if out.suffix.lower() == ".csv" else "utf-8"
        saved, status = io.BytesIO(), 0
        printed = io.TextIOWrapper(saved, encoding, "backslashreplace", "\n", write_through=True)
        try:
            with redirect_stdout(printed):
                super().invoke(ctx)
        except typer.Exit as end:
            status = end.exit_code
        if saved.getvalue():
            save(out, saved.getvalue())
            typer.echo(f"Wrote {out}.", err=True)
        raise typer.Exit(status)


def _note_out(context: Any, _: Any, name: str | None) -> None:
    if name and name.lower().endswith((".html", ".htm")):
        has_page = any("--html" in each.opts for each in context.command.params)
        hint = "Write a page with --html." if has_page else "Give the file another ending."
        raise typer.BadParameter(f"This saves what would be printed, which is no web page. {hint}")
    context.meta["out"] = Path(name) if name else None


def _force(context: Any, _: Any, wanted: bool) -> None:
    if wanted:
        from cadsl.writing import forced

        before = forced.set(True)
        context.call_on_close(lambda: forced.reset(before))


def _use_encoding(context: Any, _: Any, name: str | None) -> None:
    if not name:
        return
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise typer.BadParameter(f"There is no encoding {name!r}. Try cp1250 or cp1251.") from None
    before = os.environ.get(ENCODING_VARIABLE, "")
    os.environ[ENCODING_VARIABLE] = codecs.lookup(name).name
    context.call_on_close(lambda: os.environ.update({ENCODING_VARIABLE: before}))
