"""One table of people's choices, in any layout, as a row for each trial."""

from dataclasses import dataclass

import pandas as pd

from movierev.errors import MovierevError
from movierev.studies.people.readers.cue_columns import (
    Sides,
    cues_named,
    find_cues,
    in_order_of_number,
)
from movierev.studies.people.readers.experiment_logs import (
    first_button,
    is_experiment_log,
    logged_trials,
)
from movierev.studies.people.readers.option_rows import (
    find_option_rows,
    option_cues,
    require_first_agrees,
)
from movierev.studies.people.readers.roles import (
    find_column,
    is_outcome,
    label,
    labels,
    name_it,
    side,
)
from movierev.studies.people.readers.surveys import survey_trials
from movierev.studies.people.settings import ChoiceColumns
from movierev.tabular.columns import is_numeric, measurements
from movierev.tabular.grid import Grid

SIMULATED_BY = "simulated_by"

_DESIGN_COLUMNS = {"participant", "correlation", "day", "trial", "choice"}


@dataclass(frozen=True)
class Trials:
    """One row a trial, indexed by line.

    Attributes:
        frame: `participant`, `day`, `trial`, `condition`, `choice` (as typed) and `simulated_by`.
        differences: First option minus second, NaN where unknown.
        sides: How the columns mark the two options; empty where the table gives differences.
        first: The choice that means the first option, where the user or the layout says so.
        other_rows: How many rows of an experiment's log are no trials.
        sittings: For such a log, each participant with their day or session.
        design: For a table from `design` or its page, each row's `participant`,
            `correlation` and, if it has one, `study`.
    """

    frame: pd.DataFrame
    differences: pd.DataFrame
    sides: set[Sides | None]
    first: str | None
    columns: dict[str, str | None]
    unused: list[str]
    other_rows: int
    sittings: set[tuple[str, ...]]
    design: pd.DataFrame | None


def read_trials(grid: Grid, given: ChoiceColumns, file: str) -> Trials:
    """`file` names the person in a table of one person that does not."""
    grid, choice = survey_trials(grid, given.choice), given.choice
    lines, is_log = len(grid.lines), is_experiment_log(grid)
    if is_log:
        grid, choice = logged_trials(grid, given)
    named = {
        "participant": find_column(grid, "participant", given.participant),
        "choice": find_column(grid, "choice", choice),
        "day": find_column(grid, "day", given.day),
        "condition": find_column(grid, "condition", given.condition_column),
    }
    if named["participant"] is None and not (is_log or _is_of_one_person(grid)):
        raise MovierevError(f"{name_it('participant', grid.columns)} If none is it, add one.")
    if named["choice"] is None:
        raise name_it("choice", grid.columns)
    frame = _labels_by_role(grid, named, file if is_log or not named["participant"] else None)
    if (trial := find_column(grid, "trial")) and is_numeric(grid, trial):
        frame["trial"] = grid.numbers(trial, units=True)
        _require_no_repeats(grid, frame)
    design = _design(grid, frame)

    taken = [column for role, column in named.items() if column and role != "condition"]
    used = {*named.values(), trial, SIMULATED_BY}
    sides: set[Sides | None]
    if rows := find_option_rows(grid, frame, named, given.cues):
        require_first_agrees(grid, rows, given.first)
        cues = option_cues(grid, rows, given.cues, taken)
        frame = frame.iloc[rows.first].assign(choice=pd.array(rows.choices, dtype="str"))
        table = {name: rows.difference(grid, name) for name in cues}
        sides, first = {("first", "second")}, None
        used.update(rows.used)
    elif given.choice is None and is_outcome(str(named["choice"])):
        raise name_it("choice", grid.columns)
    else:
        chosen = {side(value) for value in frame["choice"].unique() if isinstance(value, str)}
        cues = find_cues(grid, given.cues, taken, chosen)
        table = {}
        for name, (columns, _) in cues.items():
            one, *other = (measurements(grid, column).to_numpy() for column in columns)
            table[name] = one - other[0] if other else one
        sides = {cue.sides for cue in cues.values() if cue.columns[1:]}
        first = _first(grid, str(named["choice"]), given.first)
    for name in cues_named(given.lower_is_better or (), cues):
        table[name] = 0 - table[name]
    used.update(*(cue.columns for cue in cues.values()), [] if design is None else ["study"])
    # Numbered cues may have been saved as cue1, cue10, cue2; validities are given by their numbers.
    order = list(table) if given.cues is not None else in_order_of_number(list(table))
    return Trials(
        frame=frame,
        # Rounding keeps 0.3 - 0.1 equal to 0.4 - 0.2.
        differences=pd.DataFrame({name: table[name].round(10) for name in order}, frame.index),
        sides=sides,
        first=first,
        columns=named,
        unused=[column for column in grid.columns if column not in used],
        other_rows=lines - len(grid.lines),
        sittings=_sittings(grid, frame) if is_log else set(),
        design=design,
    )


def _is_of_one_person(grid: Grid) -> bool:
    """No trial's number comes again, and no column falls into stretches as people's names would."""
    roles = ("day", "session", "block", "condition")
    parts = [column for role in roles if (column := find_column(grid, role))]
    if trial := find_column(grid, "choice set"):
        keys = [*parts, trial, *filter(None, [find_column(grid, "option")])]
        if pd.DataFrame({key: grid.texts(key) for key in keys}).duplicated().any():
            return False
    for column in (column for column in grid.columns if column not in (*parts, trial)):
        cells = grid.texts(column)
        if 1 < cells.nunique() == (cells != cells.shift()).sum() <= len(cells) / 3:
            return False
    return True


def _labels_by_role(grid: Grid, named: dict[str, str | None], person: str | None) -> pd.DataFrame:
    by_role = {
        role: labels(grid, str(column), any_word=role in ("participant", "condition"))
        for role, column in (named | {SIMULATED_BY: SIMULATED_BY}).items()
        if column in grid.columns
    }
    frame = pd.DataFrame(by_role, copy=False)
    if codes := grid.codes.get(str(named["day"])):
        frame["day"] = frame["day"].map({label(day): f"{code:g}" for day, code in codes.items()})
    if person and ("participant" not in frame or frame["participant"].isna().all()):
        frame["participant"] = person
    answered = pd.notna(frame["choice"].array)
    for role in {"participant", "day"} & set(frame):
        for line in grid.lines[pd.isna(frame[role].array) & answered]:
            raise MovierevError(f"Line {line} has no {role} in column {named[role]}.")
    return frame


def _require_no_repeats(grid: Grid, frame: pd.DataFrame) -> None:
    """A trial that is there twice would be fitted and then predicted."""
    for line in grid.repeated_lines(among=frame["choice"].notna().to_numpy()):
        raise MovierevError(
            f"Line {line} repeats an earlier one in every cell. Give each trial once, and a "
            "repeated pair a trial number of its own."
        )


def _first(grid: Grid, choice: str, given: str | None) -> str | None:
    """A user of SPSS may name a choice by its label or by its code."""
    if given is None:
        return first_button(grid, choice)
    by_code = {f"{code:g}": text for text, code in grid.codes.get(choice, {}).items()}
    return given if given in by_code.values() else by_code.get(str(given), given)


def _sittings(grid: Grid, frame: pd.DataFrame) -> set[tuple[str, ...]]:
    keys = frame.filter(["participant", "day"])
    if session := find_column(grid, "session"):
        keys["session"] = grid.texts(session)
    return set(keys.drop_duplicates().itertuples(index=False, name=None))


def _design(grid: Grid, frame: pd.DataFrame) -> pd.DataFrame | None:
    if not (set(grid.columns) >= _DESIGN_COLUMNS and "trial" in frame):
        return None
    correlation = grid.numbers("correlation", units=True).reindex(grid.lines)
    design = {"participant": frame["participant"], "correlation": correlation}
    if "study" in grid.columns:
        design["study"] = labels(grid, "study")
    return pd.DataFrame(design, copy=False)
