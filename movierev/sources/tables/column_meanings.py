"""Which column of a user's table means what."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from movierev.errors import MovierevError, unknown_name
from movierev.schema import variables
from movierev.sources.records import Film
from movierev.sources.tables.column_options import column_option, with_stated_units
from movierev.sources.tables.header_units import ColumnMeaning, split_units
from movierev.sources.text_values import is_worded, text_record
from movierev.sources.title_types import is_title_type
from movierev.tabular.grid import Grid, is_unknown, plain_name

IGNORE = "ignore"
FOREIGN_GROSS = "gross_foreign"

# The usual headers of columns that hold no variable. The variables' are in schemas/variables.toml.
_DESCRIPTIVE_HEADERS = {
    "imdb_id": "imdblink imdburl movieimdblink tconst const imdbtitleid imdbtconst",
    "title": "movie film name movietitle filmtitle moviename filmname primarytitle englishtitle "
    "originaltitle filmlabel movielabel itemlabel",
    "year": "releaseyear titleyear startyear movieyear yearreleased yr releasedyear "
    "originalreleasedate releasedatetheaters intheatersdate intheaters",
    "title_type": "",
    FOREIGN_GROSS: "foreign foreigngross foreignboxoffice foreignsales international "
    "internationalgross internationalboxoffice internationalsales overseas overseasgross",
    "currency": "budgetcurrency",
    "country": "countries productioncountries productioncountry origincountry countryoforigin",
    "language": "originallanguage",
    "observed_at": "asof collected collectedon datecollected retrieved",
    "facebook_page": "facebookid",
}
NOT_VARIABLES = (*_DESCRIPTIVE_HEADERS, IGNORE)
_WHOLE_RUN = re.compile("lifetime|total|cumulative")
_TYPE_HEADERS = ("type", "kind", "mediatype", "contenttype")
# Each names the film only where no column before it in this list, or outside it, does.
_LESSER_TITLES = ("originaltitle", "name", "seriestitle", "releasegroup", "release")


@dataclass(frozen=True)
class ColumnClaims:
    """What the headers and options say, before the known films are heard."""

    named: dict[str, ColumnMeaning]
    vague: dict[ColumnMeaning, list[str]]
    """Columns such as `gross`, each with the variables that it could hold."""


def is_imdb5000(grid: Grid) -> bool:
    names = set(map(plain_name, grid.columns))
    return (
        len(names & {"movieimdblink", "moviefacebooklikes", "numvotedusers", "numcriticforreviews"})
        >= 2
    )


def map_columns(grid: Grid, given: Mapping[str, str], added: Collection[str] = ()) -> ColumnClaims:
    """Each meaning that the table holds. `given` maps the user's columns to meanings.

    The `added` columns hold the user's own variables, and so no built-in one.
    """
    _require_header(grid)
    options = {grid.column_named(column): option for column, option in given.items()}
    stated = {column: _meaning_named(option.split(":")[0]) for column, option in options.items()}
    known = _meanings_by_header() | ({"gross": "gross_domestic"} if is_imdb5000(grid) else {})
    if {"tconst", "numvotes"} & set(map(plain_name, grid.columns)):
        known["averagerating"] = "imdb_score"  # as in IMDb's own files
    candidates: dict[str, list[ColumnMeaning]] = {}
    doubtful = {}
    for column in grid.columns:
        name, _ = split_units(column)
        meaning = replace(split_units(f"{column} {grid.units.get(column, '')}")[1], column=column)
        found = stated.get(column) or known.get(name) or _whole_gross(name, known)
        found = found or _by_content(grid, column)
        if column not in stated and (
            _is_empty(found, grid, column) or not _reads_as(found, grid, column)
        ):
            found = None
        found = found or _category_named_by(name, grid, column)
        if column in added and found not in _DESCRIPTIVE_HEADERS:
            continue
        if column in options:
            meaning = with_stated_units(meaning, options[column])
        elif found == "title" and _holds_addresses(grid, column):
            found = _by_content(grid, column)
        if found and (column in stated or found not in stated.values()):
            candidates.setdefault(found, []).append(meaning)
        elif (possible := _vaguely_named_by(name)) and holds_figures(grid, column):
            doubtful[meaning] = possible
    candidates.pop(IGNORE, None)

    questions = [
        f"{found[0].column!r} and {found[1].column!r} both look like {name}: choose with "
        + column_option(found[0].column, name)
        for name, found in candidates.items()
        if len(found) > 1 and name in variables() and not variables()[name].incidental
    ]
    if not {"imdb_id", "title"} & set(candidates):
        questions += [vague_question(found.column, names) for found, names in doubtful.items()]
        questions.append(
            f"No column names the film; found {', '.join(grid.columns[:12])}. Add --column "
            "THEIRS=title or --column THEIRS=imdb_id. The first full row must be the header."
        )
    if questions:
        raise unclear_columns(questions)

    mapping = {name: min(found, key=partial(_standing, name)) for name, found in candidates.items()}
    if "release_date" in mapping:
        mapping = {"year": mapping["release_date"]} | mapping
    # Beside a "Total Gross", a "Gross" is that of one year or weekend, so the total chooses first.
    in_turn = sorted(doubtful, key=lambda meaning: not _WHOLE_RUN.search(meaning.column.lower()))
    return ColumnClaims(mapping, {meaning: doubtful[meaning] for meaning in in_turn})


def _whole_gross(header: str, known: Mapping[str, str]) -> str | None:
    """A "Worldwide Lifetime Gross" is a worldwide gross."""
    found = known.get(_WHOLE_RUN.sub("", header), "")
    return found if found.startswith("gross_") else None


def unclear_columns(questions: list[str]) -> MovierevError:
    return MovierevError("Some columns are unclear.\n  " + "\n  ".join(questions))


def vague_question(column: str, names: list[str], evidence: str = "") -> str:
    options = " or ".join(column_option(column, name) for name in (*names, IGNORE))
    return f"{column!r} could be {' or '.join(names)}, or something else{evidence}: add {options}"


def _require_header(grid: Grid) -> None:
    """A first row with an IMDb id, or with figures and no known name, is a film's."""
    known = _meanings_by_header()
    has_id = any(re.search(r"\btt\d{6}", column) for column in grid.columns)
    has_figure = any(re.fullmatch(r"\W?\d[\d., ]+|.+\(\d{4}\)", column) for column in grid.columns)
    has_known_name = any(split_units(column)[0] in known for column in grid.columns)
    if has_id or (has_figure and not has_known_name and _first_row_is_like_the_rest(grid)):
        raise MovierevError(
            f"It has no header: its first row ({', '.join(grid.columns[:4])}) is a film's. Add a "
            "row above it that names each column, such as imdb_id, title, year, budget, imdb_score."
        )


def _first_row_is_like_the_rest(grid: Grid) -> bool:
    """No column of figures is headed by a word."""
    return all(re.search(r"\d", column) for column in grid.columns if holds_figures(grid, column))


def _holds_addresses(grid: Grid, column: str) -> bool:
    return bool(grid.known(column).head(50).str.match("https?://").mean() > 0.5)


def _meanings_by_header() -> dict[str, str]:
    usual = {name: headers.split() for name, headers in _DESCRIPTIVE_HEADERS.items()}
    usual |= {name: list(variable.usual_headers) for name, variable in variables().items()}
    return {plain_name(header): name for name in usual for header in (name, *usual[name])}


def _vaguely_named_by(header: str) -> list[str]:
    return [v.name for v in variables().values() if header in map(plain_name, v.vague_headers)]


def _is_empty(name: str | None, grid: Grid, column: str) -> bool:
    """An empty column must not keep a filled one from its meaning."""
    cells = map(str, grid.stored[column])
    # "Unknown" and "None" are titles too.
    return not any(cells) if name == "title" else all(map(is_unknown, cells))


def _reads_as(name: str | None, grid: Grid, column: str) -> bool:
    """False for a `length` of "long", or a `genre` of codes. Any date may still give a year."""
    variable = variables().get(name or "")
    if variable is None or not is_worded(variable) or variable.kind == "date":
        return True
    records = [text_record(Film(None), variable, cell) for cell in grid.known(column).head(200)]
    return 2 * sum(bool(record and not record.problem) for record in records) > len(records)


def _category_named_by(header: str, grid: Grid, column: str) -> str | None:
    """A `rating` of PG-13 and R needs no question."""
    closed = [name for name in _vaguely_named_by(header) if variables()[name].closed]
    return next((name for name in closed if _reads_as(name, grid, column)), None)


def _standing(name: str, meaning: ColumnMeaning) -> tuple[bool, bool, int]:
    """Of several columns that could hold `name`, the lowest is taken."""
    column = plain_name(meaning.column)
    if name in variables():
        usual = [plain_name(header) for header in (name, *variables()[name].usual_headers)]
        return False, False, usual.index(column) if column in usual else len(usual)
    lesser = _LESSER_TITLES.index(column) if column in _LESSER_TITLES else -1
    return column != plain_name(name), "date" in column, lesser


def _meaning_named(name: str) -> str:
    wanted = name.strip().lower().removesuffix("_usd")
    meanings = (*_DESCRIPTIVE_HEADERS, *variables(), IGNORE)
    if wanted not in meanings:
        unknown = unknown_name("variable", name, meanings)
        raise MovierevError(f"{unknown} To make a variable of your own, use --add for --column.")
    return wanted


def _by_content(grid: Grid, column: str) -> str | None:
    cells = grid.known(column).head(50)
    if len(cells) and cells.str.contains(r"\btt\d{7}").mean() > 0.8:
        return "imdb_id"
    if len(cells) and plain_name(column) == "imdb":
        return "imdb_score" if cells.str.match(r"\d\d?(\D|$)").mean() > 0.5 else "imdb_id"
    if plain_name(column) in _TYPE_HEADERS and cells.map(is_title_type).mean() > 0.8:
        return "title_type"
    # A release may as well be a date, or "wide".
    is_varied = cells.nunique() > 0.9 * len(cells) and not cells.str.contains(r"\d").all()
    if plain_name(column) in _LESSER_TITLES and is_varied and not _holds_addresses(grid, column):
        return "title"
    return None


def holds_figures(grid: Grid, column: str) -> bool:
    """A 'rating' of PG-13 is nobody's score."""
    cells = grid.known(column).head(50)
    return bool(len(cells)) and cells.str.match(r"(?!PG|NC|TV)\D{0,4}\d").mean() > 0.5


def texts_of(grid: Grid, mapping: Mapping[str, ColumnMeaning], target: str) -> dict[Any, str]:
    """The known cells, by line, of the column that holds `target`, if there is one."""
    return grid.known(mapping[target].column).to_dict() if target in mapping else {}
