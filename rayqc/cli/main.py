"""The `rayqc` command. Libraries load inside commands, so that --help is instant."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
from threading import Timer
from types import FrameType
from typing import Annotated

import typer
from typer import Option

import rayqc
from rayqc.cli.auditing import check, demo, judge, print_error, remove
from rayqc.cli.reading import export, report, review, sql
from rayqc.cli.tuning import calibrate, inject, rules, signals

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (check, judge, review, report, export, sql, rules, signals, calibrate, inject, remove, demo):
    app.command()(command)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"rayqc {rayqc.__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Tells which episodes of a LeRobot dataset are safe to train on, and why not."""


def _interrupt(number: int, frame: FrameType | None) -> None:
    if frame and frame.f_code.co_filename.startswith("<frozen importlib"):
        # Raised here, it can be swallowed with the import lock held, and every other thread then hangs.
        Timer(0.01, os.kill, (os.getpid(), number)).start()
        return
    if "check" in sys.argv[1:2]:
        print("\nrayqc: stopping. What is measured is kept; the same command resumes.", file=sys.stderr)
    raise KeyboardInterrupt


def run() -> None:
    # No work here is BLAS's, and its idle threads would spin beside the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting among the libraries' objects, as they load and at exit, is a tenth of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("rayqc: %(message)s"))
    logging.getLogger("rayqc").addHandler(handler)
    logging.getLogger("rayqc").propagate = False
    # A terminated export removes its draft, as an interrupted one does.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    try:
        app(prog_name="rayqc")
    except rayqc.RayqcError as error:
        print_error(str(error))
        sys.exit(2)
    except OSError as error:
        print_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(2)
