"""The entry point. Each command finds its `Tracker` in `context.obj`."""

import gc
import io
import os
import sys
from pathlib import Path
from typing import Annotated, NoReturn
lazy from importlib.metadata import version

import typer

from sota_tracker.cli import (
    checking,
    comparing,
    crawling,
    doctor,
    extracting,
    models,
    nightly,
    publishing,
    reading,
    sharing,
    stability,
)
from sota_tracker.cli.memory import is_out_of_memory, reduce_reserved_memory
from sota_tracker.cli.output import note
from sota_tracker.errors import SotaError
from sota_tracker.tracker import Tracker

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for group in (
    crawling,
    doctor,
    extracting,
    publishing,
    reading,
    models,
    comparing,
    checking,
    stability,
    nightly,
    sharing,
):
    app.add_typer(group.commands)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"sota-tracker {version('sota-tracker')}")
        raise typer.Exit


@app.callback()
def choose_workspace(
    context: typer.Context,
    workspace: Annotated[
        Path | None,
        typer.Option(
            "--workspace", "-w", metavar="DIR", help="Default: $SOTA_WORKSPACE, else this folder."
        ),
    ] = None,
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Print the version and exit."),
    ] = False,
) -> None:
    """Track benchmark leaderboards, and publish rankings that you can cite."""
    context.obj = Tracker(workspace)


def main() -> None:
    if sys.stdout is None:
        sys.exit("sota: stdout is closed. To discard the output, add > /dev/null.")
    _write_any_text()
    reduce_reserved_memory()
    gc.set_threshold(50_000)  # imports and rows make many objects and few cycles
    try:
        try:
            app()
        finally:
            gc.freeze()  # a last collection at exit would take a seventh of a quick command's time
            sys.stdout.flush()  # a full disk shows here rather than while Python shuts down
    except SotaError as error:
        _stop(error.exit_status, str(error))
    except KeyboardInterrupt:
        _stop(130)
    except BrokenPipeError:
        _stop(1)
    except OSError as error:
        _stop(
            1,
            f"Cannot use {error.filename or 'a file or the output'}: {error.strerror or error}. "
            "Check the path, its permissions and the free space, and run again.",
        )
    except Exception as error:
        if str(error) == "Query interrupted":  # DuckDB's word for Ctrl-C
            _stop(130)
        if not is_out_of_memory(error):
            raise
        _stop(1, "Out of memory. The stored results are whole. Free some, and run again.")


def _write_any_text() -> None:
    """Files and pipes get UTF-8 whatever the locale; a terminal gets escapes for what it lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")


def _stop(status: int, message: str | None = None) -> NoReturn:
    if message:
        note(f"sota: {message}")
    # Output that could not be written is still buffered, and Python would try it again at exit.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
