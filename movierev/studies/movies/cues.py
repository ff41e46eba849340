"""What the names in --cues, --criterion and --ranking mean in one warehouse."""

from collections.abc import Iterable, Mapping

import pandas as pd

from movierev.errors import MovierevError
from movierev.schema import SHORT_NAMES, Variable, variable_named
from movierev.sources.text_values import level_named
from movierev.store.film_data import FilmData

_LEVELS_SHOWN = 40


def number_named(name: str | None, option: str, data: FilmData) -> str | None:
    """The variable that `option`, criterion or ranking, names."""
    if name is None:
        return None
    variable = _variable(name.partition(":")[0], option, data)
    if not variable.is_number or ":" in name:
        raise MovierevError(
            f"--{option} must be a variable of numbers, such as gross_domestic, and {name} is not."
        )
    return variable.name


def cues_named(names: Iterable[str], data: FilmData) -> tuple[str, ...]:
    """Each in its one spelling: `budget`, or `genres:Action` for a level of a category."""
    return tuple(dict.fromkeys(_cue(name, data) for name in names))


def variable_of(cue: str) -> str:
    return cue.partition(":")[0]


def with_cues(
    films: pd.DataFrame, cues: Iterable[str], variables: Mapping[str, Variable]
) -> pd.DataFrame:
    """`films` with a column of numbers for each cue, NaN where its variable is unknown."""
    return films.assign(**{cue: _values(films, cue, variables[variable_of(cue)]) for cue in cues})


def negative_cues(films: pd.DataFrame, cues: Iterable[str]) -> list[str]:
    """Those that have no logarithm."""
    return [cue for cue in cues if (films[cue] < 0).any()]


def _variable(name: str, role: str, data: FilmData) -> Variable:
    return variable_named(SHORT_NAMES.get(name.strip().lower(), name), role, data.variables)


def _cue(text: str, data: FilmData) -> str:
    name, _, level = (part.strip() for part in text.partition(":"))
    variable = _variable(name, "cue", data)
    if variable.kind != "category":
        if level:
            raise MovierevError(f"{variable.name} has no levels. Write {variable.name} by itself.")
        return variable.name
    levels = data.levels(variable)
    if not levels:
        raise MovierevError(f"No film has a known {variable.name}. Add it with `movierev ingest`.")
    wanted = (level_named(variable, level) or level).casefold()
    for known in levels:
        if known.casefold() == wanted:
            return f"{variable.name}:{known}"
    fault = f"No film's {variable.name} is {level!r}" if level else f"{variable.name} is a category"
    more = f" and {len(levels) - _LEVELS_SHOWN:,} more" if len(levels) > _LEVELS_SHOWN else ""
    raise MovierevError(
        f"{fault}. A cue is one of its levels, as in {variable.name}:{levels[0]}. Choose from: "
        f"{', '.join(levels[:_LEVELS_SHOWN])}{more}."
    )


def _values(films: pd.DataFrame, cue: str, variable: Variable) -> "pd.Series[float]":
    column = films[variable.name]
    if variable.is_number:
        return column
    if variable.kind == "date":
        # Films are paired within a year, so this asks which of two came later.
        new_year = pd.to_datetime(films["year"].astype(str), format="%Y")
        return (pd.to_datetime(column) - new_year).dt.days.astype(float)
    level = cue.partition(":")[2].casefold()
    has_level = {
        label: float(level in variable.levels_in(label.casefold()))
        for label in column.dropna().unique()
    }
    return column.map(has_level).astype(float)
