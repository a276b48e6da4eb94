"""Gathers the commands, and runs the one that was asked for."""

import io
import sys
from importlib import import_module
from pathlib import Path

import typer

from cadsl.cli.output import complain
from cadsl.faults import InputError


def build_app(only: str | None = None) -> typer.Typer:
    """`only` leaves the other commands out, so that a verdict does not wait for their imports."""
    app = typer.Typer(
        name="cadsl",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @app.callback()
    def about() -> None:
        """Settle board-game disputes by replaying them under the rules."""

    names = sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))
    for name in [only] if only is not None and only in names else names:
        command = import_module(f"cadsl.cli.commands.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name that the terminal cannot spell
    try:
        build_app(sys.argv[1] if len(sys.argv) > 1 else None)()
    except InputError as problem:
        complain(problem)
        sys.exit(2)
