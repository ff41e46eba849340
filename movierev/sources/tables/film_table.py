"""A user's table of films."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from datetime import datetime

import pandas as pd

from movierev import limits
from movierev.errors import MovierevError
from movierev.schema import variables
from movierev.sources.record_columns import compact, contents, plain_contents
from movierev.sources.records import FACEBOOK_PAGE, TITLE, Extract, Record
from movierev.sources.tables.budget_currency import without_foreign_budgets
from movierev.sources.tables.cell_values import (
    column_records,
    without_unstated_millions,
    worldwide_sums,
)
from movierev.sources.tables.column_check import check_columns
from movierev.sources.tables.column_meanings import (
    FOREIGN_GROSS,
    holds_figures,
    is_imdb5000,
    map_columns,
    texts_of,
)
from movierev.sources.tables.column_options import column_option
from movierev.sources.tables.header_units import ColumnMeaning, split_units
from movierev.sources.tables.own_columns import own_records
from movierev.sources.tables.row_checks import checked_rows
from movierev.sources.tables.row_films import KnownValues, row_films
from movierev.sources.tables.table_checks import require_legible_titles, require_no_units_in_caption
from movierev.tabular.frames import content_checksum, frame_grid
from movierev.tabular.grid import Grid, read_grid
from movierev.years import format_years

PARSER_VERSION = 2

log = logging.getLogger(__name__)


def parse_table(
    content: bytes | pd.DataFrame,
    name: str,
    columns: Mapping[str, str],
    observed_at: datetime | None = None,
    years: Sequence[int] | None = None,
    encoding: str | None = None,
    known: KnownValues = lambda films: pd.DataFrame(),
    insist: bool = False,
    add: Mapping[str, str] | None = None,
    source: str = "table",
) -> Extract:
    """Read a table. `columns` maps its columns to variables, beyond those recognised by name.

    Rows outside `years` are left out, and a single year dates a table that gives none. Each column
    is checked against the `known` values; `insist` exempts those in `columns`. `add` maps
    columns to variables of the user's own.
    """
    if isinstance(content, bytes):
        grid, checksum = read_grid(content, encoding), hashlib.sha256(content).hexdigest()
    else:
        is_keyed = any(content.index.names) and not set(content.index.names) & set(content.columns)
        grid = frame_grid(content.reset_index() if is_keyed else content)
        checksum = content_checksum(grid)
    limits.require_at_most(len(grid.lines), limits.FILM_ROWS, "films")
    added = {grid.column_named(column): option for column, option in (add or {}).items()}
    claims = map_columns(grid, columns, added)
    source = "imdb5000" if is_imdb5000(grid) else source
    films = row_films(grid, claims.named, known)
    require_legible_titles(grid, films.values())
    if "imdb_id" not in claims.named and not any(film.year for film in films.values()):
        if not years or len(years) > 1:
            raise MovierevError(
                "A title needs a four-digit year to tell a film from its remakes. Add a column of "
                "years or IMDb ids, name it with --column THEIRS=year, or give the whole table's "
                "year with --years."
            )
        films = {line: film._replace(year=years[0]) for line, film in films.items()}
    known_values = known(films)
    checked = check_columns(grid, claims, films, known_values, insist)
    mapping = checked.mapping
    require_no_units_in_caption(grid, mapping)
    used = {meaning.column: target for target, meaning in mapping.items()}
    used |= {column: option.removesuffix(":category") for column, option in added.items()}
    limits.require_at_most(len(films) * len(used), limits.FILM_CELLS, "cells in the columns used")
    unused = [column for column in grid.columns if column not in used]
    log.info(
        "%s: %s.%s",
        name,
        ", ".join(f"{column} -> {target}" for column, target in used.items()),
        f" Not used: {', '.join(unused[:30])}." if unused else "",
    )

    said = [(TITLE, compact(plain_contents(pd.Series(index=grid.lines, dtype=float))))]
    for variable in variables().values():
        if variable.name in mapping:
            values = column_records(grid, mapping, variable, films)
            if variable.is_amount and mapping[variable.name].scale == 1:
                values = without_unstated_millions(values, variable, mapping[variable.name])
            if variable.name == "budget":
                values = without_foreign_budgets(values, grid, mapping, known_values)
            said.append((variable.name, compact(values)))
    own_columns = []
    for column, option in added.items():
        own, values = own_records(grid, column, option, films)
        log.info("%s is a %s.", own.variable, own.kind)
        own_columns.append(own)
        said.append((own.variable, compact(values)))
    if FOREIGN_GROSS in mapping:
        said.append(("gross_worldwide", worldwide_sums(grid, mapping, films)))
    pages = texts_of(grid, mapping, FACEBOOK_PAGE).items()
    said.append((FACEBOOK_PAGE, contents({line: Record(films[line], text=t) for line, t in pages})))
    if all(values.empty for _, values in said[1:]):
        _require_only_names(grid, mapping, unused, checked.refusals)
    for refusal in checked.refusals:
        log.warning("%s: %s", name, refusal)
    if years:
        wanted = {*years, None}
        films = {line: film for line, film in films.items() if film.year in wanted}
        if not films:
            raise MovierevError(f"It has no film of --years {format_years(years)}.")
    records = checked_rows(films, said, grid, mapping, source)

    # The same bytes read another way are another collection, which can be withdrawn by itself.
    way = (checksum, sorted(used.items()), observed_at, *(years or ()), *filter(None, [encoding]))
    way += tuple(sorted(filter(None, map(_units_beyond_header, mapping.values()))))
    way += tuple(sorted(own.kind + own.variable for own in own_columns))
    reading = hashlib.sha256(repr(way).encode())
    collection = f"{source}-{reading.hexdigest()[:8]}"
    return Extract(
        source, collection, name, checksum, PARSER_VERSION, records, observed_at, own_columns
    )


def _units_beyond_header(meaning: ColumnMeaning) -> str | None:
    own = split_units(meaning.column)[1]
    units = meaning.scale, meaning.currency
    return None if units == (own.scale, own.currency) else f"{meaning.column}{units}"


def _require_only_names(
    grid: Grid, mapping: Mapping[str, ColumnMeaning], unused: list[str], refusals: list[str]
) -> None:
    """Without a value, a table is of use only if its job is to give ids their titles."""
    figures = [column for column in unused if holds_figures(grid, column)]
    # The example should not be the rows' own numbers.
    figures.sort(key=lambda column: grid.known(column).head(50).str.len().max() < 4)
    if refusals:
        raise MovierevError("\n  ".join(["It yields no value.", *refusals]))
    if figures or not {"imdb_id", "title"} <= set(mapping):
        advice = (
            f"Say what a column holds, as in {column_option(figures[0], 'budget')} (the variables "
            f"are {', '.join(variables())}), or make it a variable of your own with --add."
            if figures
            else "No column of a variable has a cell that is filled in."
        )
        raise MovierevError(f"It yields no value. {advice}")
    log.warning("The table yields no value, and only names films.")
