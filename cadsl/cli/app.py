"""Gathers the commands, and runs the one that was asked for."""

import io
import os
import sys
from contextlib import suppress
from errno import EINVAL
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli.output import complain, say
from cadsl.cli.shared_flags import SharedFlags
from cadsl.faults import InputError

# 0 and 1 are verdicts, so nothing else may end a run with them.
UNUSABLE = 2
OUR_FAULT = 70
INTERRUPTED = 130
PIPE_CLOSED = 141


def build_app(only: str | None = None) -> typer.Typer:
    """`only` leaves the other commands out, so that a verdict does not wait for their imports."""
    app = typer.Typer(
        name="cadsl",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @app.callback()
    def about(
        version: Annotated[
            bool,
            typer.Option(
                "--version", callback=_show_version, is_eager=True, help="Print cadsl's version."
            ),
        ] = False,
    ) -> None:
        """Settle board-game disputes by replaying them under the rules.

        Each command has its own --help.

        Example: cadsl replay dispute.match
        """

    names = sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))
    for name in [only] if only is not None and only in names else names:
        command = import_module(f"cadsl.cli.commands.{name}").command
        if isinstance(command, typer.Typer):
            for each in command.registered_commands:
                each.cls = SharedFlags
            app.add_typer(command, name=name)
        else:
            app.command(name, cls=SharedFlags)(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"cadsl {version('cadsl')}")
        raise typer.Exit


def run() -> None:
    _prepare_streams()
    try:
        try:
            build_app(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="cadsl")
        finally:
            sys.stdout.flush()
    except BaseException as stop:
        status = _status(stop)
        if status is None:
            raise
        # What a stream could not take would fail again, and loudly, as Python exits.
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.exit(status)


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed before we began
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal gets an escape for a letter that it lacks; a file must lose none.
            local = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if local else "utf-8", errors="backslashreplace")


def _is_closed_pipe(stop: BaseException | None) -> bool:
    """Windows reports one as an invalid argument, with no file's name."""
    windows = sys.platform == "win32" and isinstance(stop, OSError) and not stop.filename
    return isinstance(stop, BrokenPipeError) or (windows and getattr(stop, "errno", 0) == EINVAL)


def _status(stop: BaseException) -> int | None:
    """Say why the run stopped, and give its exit status; or None for a command's own."""
    if isinstance(stop, SystemExit):
        # Typer and Rich answer a closed pipe by exiting with 1.
        return PIPE_CLOSED if _is_closed_pipe(stop.__context__) else None
    if isinstance(stop, KeyboardInterrupt):
        return INTERRUPTED
    if _is_closed_pipe(stop):
        return PIPE_CLOSED
    expected = isinstance(stop, InputError | OSError)
    with suppress(OSError):
        if isinstance(stop, InputError):
            complain(stop)
        elif isinstance(stop, OSError):
            say(f"{stop.filename or 'cadsl'}: {stop.strerror or stop}.", err=True)
        else:
            import traceback

            say("".join(traceback.format_exception(stop)), err=True)
            say("This is a fault in cadsl, not a verdict. Please report it.", err=True)
    return UNUSABLE if expected else OUR_FAULT
