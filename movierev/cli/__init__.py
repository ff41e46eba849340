"""The `movierev` command. Each command imports its library call late, to start quickly."""

import io
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from movierev.cli import analyses, curation, data, own_data
from movierev.cli.output import show_notes
from movierev.errors import MovierevError
from movierev.escaping import printable


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            with show_notes():
                return super().invoke(ctx)
        except MovierevError as error:
            message = "\n".join(map(printable, str(error).split("\n")))
            typer.echo(f"Error: {message}", err=True)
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
    home: Annotated[str | None, typer.Option(metavar="DIR", help="As after a command.")] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Film data and 21 choice models: does more flexibility stop paying?

    Start with `movierev evaluate --train-year 2000`.
    """
    if home and context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"home": home}}


for _command in (
    analyses.evaluate,
    analyses.report,
    analyses.robustness,
    analyses.flexibility,
    analyses.pairs,
    own_data.compare,
    own_data.choices,
    own_data.design,
    analyses.runs,
    analyses.repeat,
    data.ingest,
    data.sql,
    curation.status,
    curation.snapshot,
    curation.correct,
    curation.match,
    curation.withdraw,
    curation.purge,
):
    # A query may begin with a -- comment, which is no option.
    app.command(context_settings={"ignore_unknown_options": _command is data.sql})(_command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Titles come in every script, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    app(prog_name="movierev")
