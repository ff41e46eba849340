"""The `movierev` command. Each command imports its library call late, to start quickly."""

import ast
import errno
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from movierev.cli import datasets, runs, sources, warehouse
from movierev.cli.output import show_notes
from movierev.errors import MovierevError
from movierev.escaping import printable


class _Commands(TyperGroup):
    """Each file in studies/ is a command, imported only when run so that none slows another."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.studies = {
            path.stem: TyperCommand(path.stem, help=ast.get_docstring(ast.parse(path.read_bytes())))
            for path in sorted((Path(__file__).parent / "studies").glob("[!_]*.py"))
        }
        self.commands = {**self.studies, **self.commands}

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if (name := args[0]) in self.studies:
            study = typer.Typer(add_completion=False, rich_markup_mode=None)
            module = import_module(f"{__name__}.studies.{name}")
            study.command(help=module.__doc__)(getattr(module, name))
            self.add_command(typer.main.get_command(study))
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            with show_notes():
                return super().invoke(ctx)
        except MovierevError as error:
            message = "\n".join(map(printable, str(error).split("\n")))
            typer.echo(f"Error: {message}", err=True)
            raise typer.Exit(1) from None
        except ModuleNotFoundError as error:
            # `make demo` installs only what `evaluate` needs.
            cure = "In movierev's folder, run `make install` or `pip install .`"
            typer.echo(f"Error: This needs {error.name}, which is not installed. {cure}", err=True)
            raise typer.Exit(1) from None
        except RuntimeError as error:
            # This is how DuckDB passes on a Ctrl-C.
            if str(error) == "Query interrupted":
                raise KeyboardInterrupt from None
            raise


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"movierev {version('movierev')}")
        raise typer.Exit


@app.callback()
def _movierev(
    context: typer.Context,
    home: Annotated[str | None, typer.Option(metavar="DIR", help="Folder of your data.")] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Film data and 21 choice models: do more flexible models predict better?

    Start with `movierev evaluate --train-year 2000`.
    """
    if home and context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"home": home}}


for _command in (
    datasets.datasets,
    runs.runs,
    runs.repeat,
    sources.sources,
    warehouse.ingest,
    warehouse.sql,
    warehouse.status,
    warehouse.snapshot,
    warehouse.correct,
    warehouse.match,
    warehouse.withdraw,
    warehouse.purge,
):
    # A query's opening -- comment is no option, and nor is a negative value.
    _takes_dashes = _command in (warehouse.sql, warehouse.correct)
    app.command(context_settings={"ignore_unknown_options": _takes_dashes})(_command)


def main() -> None:
    # Python looks for garbage so often that it slows importing pandas and reading a table.
    gc.set_threshold(100_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Titles come in every script, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            app(prog_name="movierev")
        finally:
            # Spares a last search for garbage, through all that was imported.
            gc.freeze()
            sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EPIPE):
            raise
        # Or Python would try to flush it again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EPIPE:
            sys.exit(1)
        sys.exit(
            f"Error: The output is incomplete: {error.strerror}. Free some space, or send it to "
            "another disk."
        )
