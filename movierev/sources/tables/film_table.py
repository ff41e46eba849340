"""A user's table of films."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from datetime import datetime

from movierev.errors import MovierevError
from movierev.schema import variables
from movierev.sources.records import FACEBOOK_PAGE, Extract, Record
from movierev.sources.tables.cell_values import column_records, without_unstated_millions
from movierev.sources.tables.column_meanings import (
    is_imdb5000,
    map_columns,
    texts_of,
)
from movierev.sources.tables.row_checks import checked_rows, misshapen_rows
from movierev.sources.tables.row_films import row_films
from movierev.tabular.grid import read_grid
from movierev.years import format_years

PARSER_VERSION = 1

log = logging.getLogger(__name__)


def parse_table(
    content: bytes,
    name: str,
    columns: Mapping[str, str],
    observed_at: datetime | None = None,
    years: Sequence[int] | None = None,
    encoding: str | None = None,
) -> Extract:
    """Read a table. `columns` maps its columns to variables, beyond those recognised by name.

    Rows outside `years` are left out, and a single year dates a table that gives none.
    """
    grid = read_grid(content, encoding)
    mapping = map_columns(grid, columns)
    source = "imdb5000" if is_imdb5000(grid) else "table"
    films = row_films(grid, mapping)
    if "imdb_id" not in mapping and not any(film.year for film in films.values()):
        if not years or len(years) > 1:
            raise MovierevError(
                "A title needs a four-digit year to tell a film from its remakes. Add a column of "
                "years or IMDb ids, name it with --column THEIRS=year, or give the whole table's "
                "year with --years."
            )
        films = {line: film._replace(year=years[0]) for line, film in films.items()}
    used = {meaning.column: target for target, meaning in mapping.items()}
    unused = [column for column in grid.columns if column not in used]
    log.info(
        "%s: %s.%s",
        name,
        ", ".join(f"{column} -> {target}" for column, target in used.items()),
        f" Not used: {', '.join(unused[:30])}." if unused else "",
    )

    by_line = {line: [Record(film)] for line, film in films.items()}
    for variable in variables().values():
        if variable.name in mapping:
            values = dict(column_records(grid, mapping, variable, films))
            if variable.is_amount and mapping[variable.name].scale == 1:
                values = without_unstated_millions(values, mapping[variable.name])
            for line, record in values.items():
                by_line[line].append(record)
    for line, page in texts_of(grid, mapping, FACEBOOK_PAGE).items():
        by_line[line].append(Record(films[line], FACEBOOK_PAGE, text=page))
    if years:
        by_line = {line: row for line, row in by_line.items() if films[line].year in (*years, None)}
        if not by_line:
            raise MovierevError(f"It has no film of --years {format_years(years)}.")
    records = [*checked_rows(by_line, grid, mapping, source), *misshapen_rows(grid)]

    checksum = hashlib.sha256(content).hexdigest()
    # The same bytes read another way are another collection, which can be withdrawn by itself.
    way = (checksum, sorted(used.items()), observed_at, *(years or ()), *filter(None, [encoding]))
    reading = hashlib.sha256(repr(way).encode())
    collection = f"{source}-{reading.hexdigest()[:8]}"
    return Extract(source, collection, name, checksum, PARSER_VERSION, records, observed_at)
