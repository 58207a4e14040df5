"""The command line. Each command imports what it needs late, so that the others start at once."""

import atexit
import gc
import os
import signal
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from xlcluster.cli import analysis, excel, memory
from xlcluster.cli.flags import as_flag
from xlcluster.errors import ClusterError

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (
    *(analysis.demo, analysis.report, analysis.rfm, analysis.mix, analysis.assign),
    *(excel.template, excel.addin, excel.install, excel.uninstall, excel.doctor),
):
    app.command()(command)


@app.callback(invoke_without_command=True)
def _overview(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Customer segmentation for Excel. Start with: xlcluster demo"""
    if show_version:
        from importlib.metadata import version

        typer.echo(version("xlcluster"))
        raise typer.Exit
    if not context.invoked_subcommand:
        typer.echo(context.get_help())


def main() -> None:
    # Searching the libraries' own objects for garbage would add a third to a small report.
    gc.set_threshold(5_000_000)
    atexit.register(gc.freeze)
    # Our matrices are small, and idle BLAS threads would spin on the cores that our own need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator would hold on to a tenth more memory, and is no quicker here.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Being told to stop then unwinds as Ctrl+C does, and no part of a file is left.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, TextIOWrapper):  # a Windows pipe cannot encode every name
        sys.stdout.reconfigure(errors="replace")
    try:
        memory.guard_against_cap()
        sys.exit(app(prog_name="xlcluster", standalone_mode=False))
    except ClusterError as error:
        sys.exit(error.worded(as_flag))
    except typer.TyperException as error:
        sys.exit(f"{error.format_message().rstrip('.')}; see --help.")
    except Exception as error:
        if isinstance(error, MemoryError) or memory.is_exhausted():
            memory.give_up()
        raise
