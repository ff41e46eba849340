"""Which column of a user's table means what."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from movierev.errors import MovierevError, unknown_name
from movierev.schema import variables
from movierev.sources.money.currencies import currency_code
from movierev.tabular.grid import Grid, plain_name

IGNORE = "ignore"

# The usual headers of columns that hold no variable. The variables' are in schemas/variables.toml.
_DESCRIPTIVE_HEADERS = {
    "imdb_id": "imdblink imdburl movieimdblink tconst const imdbtitleid imdbtconst",
    "title": "movie film name movietitle filmtitle moviename filmname primarytitle",
    "year": "releaseyear titleyear startyear movieyear yearreleased yr releasedate released "
    "releasedyear",
    "title_type": "",
    "currency": "budgetcurrency",
    "country": "countries",
    "language": "originallanguage",
    "observed_at": "asof collected collectedon datecollected retrieved",
    "facebook_page": "facebookid",
}
_WORD = re.compile(r"(?:(?<![A-Za-z])[A-Z]{1,3})?[$¢-¥\u20a0-\u20bf৳฿]|[^\W_]+")
# Each names the film only where no column before it in this list, or outside it, does.
_LESSER_TITLES = ("name", "seriestitle", "releasegroup", "release")
_KINDS = ("movie", "series", "episode", "game", "tvshow", "tvseries")
_SCALE_IN_CAPTION = re.compile(r"(?i)(\bin |\()\W*(\S+ )?(thousands|millions|billions|000s?)\b")
_ALSO_CODES = ("all", "cup", "mad", "pen", "top", "try")
_UNCLEAR_CURRENCY = re.compile(
    r"(?i)[^\W\d]*[^\w\s]|rs|kr|crores?|lakhs?|pesos?|rupees?|francs?|local"
)
_SCALES = {
    word: scale
    for words, scale in {
        "k thousand thousands 000 000s": 1e3,
        "m mm mn mil mio million millions": 1e6,
        "bn billion billions": 1e9,
    }.items()
    for word in words.split()
}


@dataclass(frozen=True)
class ColumnMeaning:
    """What a column holds, with the units that its header states."""

    column: str
    currency: str | None = None
    scale: float = 1


def is_imdb5000(grid: Grid) -> bool:
    names = set(map(plain_name, grid.columns))
    return (
        len(names & {"movieimdblink", "moviefacebooklikes", "numvotedusers", "numcriticforreviews"})
        >= 2
    )


def map_columns(grid: Grid, given: Mapping[str, str]) -> dict[str, ColumnMeaning]:
    """Each meaning that the table holds. `given` maps the user's columns to meanings."""
    stated = {grid.column_named(column): _meaning_named(name) for column, name in given.items()}
    known = _meanings_by_header() | ({"gross": "gross_domestic"} if is_imdb5000(grid) else {})
    candidates: dict[str, list[ColumnMeaning]] = {}
    doubtful = {}
    for column in grid.columns:
        name, _ = _split_units(column)
        meaning = replace(_split_units(f"{column} {grid.units.get(column, '')}")[1], column=column)
        found = stated.get(column) or known.get(name) or _by_content(grid, column)
        if found and (column in stated or found not in stated.values()):
            candidates.setdefault(found, []).append(meaning)
        elif (possible := _vaguely_named_by(name)) and _is_numeric(grid, column):
            doubtful[column] = possible
    candidates.pop(IGNORE, None)

    questions = [
        f"{column!r} could be {' or '.join(meanings)}, or something else: add "
        + " or ".join(f'--column "{column}={meaning}"' for meaning in (*meanings, IGNORE))
        + "."
        for column, meanings in doubtful.items()
        if not all(meaning in candidates for meaning in meanings)
    ]
    questions += [
        f"{found[0].column!r} and {found[1].column!r} both look like {name}: choose with "
        f'--column "{found[0].column}={name}".'
        for name, found in candidates.items()
        if len(found) > 1 and name in variables()
    ]
    if not {"imdb_id", "title"} & set(candidates):
        questions.append(
            f"No column names the film; found {', '.join(grid.columns[:12])}. Add --column "
            "THEIRS=title or --column THEIRS=imdb_id. The first full row must be the header."
        )
    if questions:
        raise MovierevError("Some columns are unclear.\n  " + "\n  ".join(questions))

    mapping = {name: min(found, key=partial(_standing, name)) for name, found in candidates.items()}
    _require_no_units_in_caption(grid, mapping)
    return mapping


def _meanings_by_header() -> dict[str, str]:
    usual = {name: headers.split() for name, headers in _DESCRIPTIVE_HEADERS.items()}
    usual |= {
        name: list(variable.usual_headers)
        for name, variable in variables().items()
        if variable.is_number
    }
    return {plain_name(header): name for name in usual for header in (name, *usual[name])}


def _vaguely_named_by(header: str) -> list[str]:
    return [v.name for v in variables().values() if header in map(plain_name, v.vague_headers)]


def _standing(name: str, meaning: ColumnMeaning) -> tuple[bool, bool, int]:
    """Of several columns that could hold `name`, the lowest is taken."""
    column = plain_name(meaning.column)
    lesser = _LESSER_TITLES.index(column) if column in _LESSER_TITLES else -1
    return column != plain_name(name), "date" in column, lesser


def _require_no_units_in_caption(grid: Grid, mapping: Mapping[str, ColumnMeaning]) -> None:
    """A title such as "In thousands of euros" does not say which columns it means."""
    names_scale = _SCALE_IN_CAPTION.search(grid.caption)
    words = re.findall(r"(?:\b[Ii]n |\()([^\s(),.]+)", grid.caption)
    names_currency = set(map(currency_code, words)) - {None, "USD"}
    for name, meaning in mapping.items():
        is_amount = name in variables() and variables()[name].is_amount
        lacks = (names_scale and meaning.scale == 1) or (names_currency and not meaning.currency)
        if is_amount and lacks:
            raise MovierevError(
                f"The title {grid.caption[:80]!r} names a unit that the column {meaning.column!r} "
                "does not. Move it to the headers that it applies to: 'budget ($ thousands)'."
            )


def _meaning_named(name: str) -> str:
    wanted = name.strip().lower().removesuffix("_usd")
    meanings = (*_DESCRIPTIVE_HEADERS, *variables(), IGNORE)
    if wanted not in meanings:
        raise unknown_name("variable", name, meanings)
    return wanted


def _split_units(column: str) -> tuple[str, ColumnMeaning]:
    """'Budget ($M)' is a budget in millions of dollars."""
    text = re.sub(r"\((?!000)\d+\)$", "", column)
    name, currency, scale = list[str](), None, 1.0
    for word in _WORD.findall(text):
        if (name or not word.isalnum()) and (stated := _currency(word)):
            # In "CAD $" the code says which dollar.
            currency = stated if currency in (None, "USD") else currency
        elif name and word.lower() in _SCALES:
            scale = _SCALES[word.lower()]
        else:
            name.append(word.lower())
    joining = ("in", "of") if currency or scale > 1 else ()
    return "".join(word for word in name if word not in joining), ColumnMeaning(
        column, currency, scale
    )


def _currency(word: str) -> str | None:
    """One that is unclear keeps its own spelling, so that it never passes for dollars."""
    code = None if word.lower() in _ALSO_CODES else currency_code(word.upper())
    return code or (word if _UNCLEAR_CURRENCY.fullmatch(word) else None)


def _by_content(grid: Grid, column: str) -> str | None:
    cells = grid.known(column).head(50)
    if len(cells) and cells.str.contains(r"\btt\d{7}").mean() > 0.8:
        return "imdb_id"
    if len(cells) and plain_name(column) == "imdb":
        return "imdb_score" if cells.str.match(r"\d\d?(\D|$)").mean() > 0.5 else "imdb_id"
    if len(cells) and plain_name(column) == "type" and cells.map(plain_name).isin(_KINDS).all():
        return "title_type"
    # A release may as well be a date, or "wide".
    is_varied = cells.nunique() > 0.9 * len(cells) and not cells.str.contains(r"\d").all()
    if plain_name(column) in _LESSER_TITLES and is_varied:
        return "title"
    return None


def _is_numeric(grid: Grid, column: str) -> bool:
    """A 'rating' of PG-13 is nobody's score."""
    cells = grid.known(column).head(50)
    return bool(len(cells)) and cells.str.match(r"(?!PG|NC|TV)\D{0,4}\d").mean() > 0.5


def texts_of(grid: Grid, mapping: Mapping[str, ColumnMeaning], target: str) -> dict[Any, str]:
    """The known cells, by line, of the column that holds `target`, if there is one."""
    return grid.known(mapping[target].column).to_dict() if target in mapping else {}
