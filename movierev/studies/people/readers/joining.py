"""Join tables of choices into each person's answered trials, in order of time."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from movierev.errors import MovierevError
from movierev.studies.people.readers.choice_table import SIMULATED_BY, Trials, read_trials
from movierev.studies.people.readers.coding import chose_first, day_numbers
from movierev.studies.people.readers.overlaps import (
    file_names,
    require_no_copies,
    require_one_study,
)
from movierev.studies.people.settings import ChoiceColumns
from movierev.tabular.columns import UserTable

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ChoiceFacts:
    """How the tables were read, and what was missing.

    Attributes:
        first: The choice that means the first option.
        both_options: The tables give each option's attributes, not their differences.
        one_sided: The people who always chose the same side.
        other_rows: The rows of jsPsych's or PsychoPy's files that are no trials.
        no_first_day: The people who have no answers from the day on which the study began.
    """

    first: str | None
    unused_columns: list[str]
    both_options: bool
    trials: int
    unanswered: int
    missing_values: int
    simulated: bool
    one_sided: list[str]
    other_rows: int
    no_first_day: list[str]


@dataclass(frozen=True)
class AnsweredTrials:
    """`frame` and `differences` have a row for each trial; `columns` names each role's column."""

    frame: pd.DataFrame
    differences: pd.DataFrame
    columns: dict[str, str | None]
    facts: ChoiceFacts


def answered_trials(sources: Sequence[UserTable], given: ChoiceColumns) -> AnsweredTrials:
    """The answered trials of all the tables, each person's in order of time."""
    names = file_names(sources)
    require_no_copies(sources, names)
    read = _read_alike(sources, names, given)
    require_one_study(read, names)
    if read[0].columns["participant"] is None:
        log.info("Each table is read as one person's. If a column names people, add --participant.")
    frame = pd.concat([trials.frame for trials in read], ignore_index=True)
    listed, frame = len(frame), frame.dropna(subset="choice")
    if frame.empty:
        raise MovierevError(
            f"The column {read[0].columns['choice']} is empty: no choices are filled in."
        )
    first = next((trials.first for trials in read if trials.first is not None), None)
    frame["chose_first"] = chose_first(frame["choice"], first, read[0].sides)
    no_first_day: list[str] = []
    if "day" in frame:
        frame["day"], no_first_day = _days(frame, all(t.design is not None for t in read))
    frame = frame.iloc[_order_of_time(frame)]
    differences = pd.concat([t.differences for t in read], ignore_index=True).iloc[frame.index]
    firsts = frame.loc[frame["chose_first"], "choice"]
    sides = frame.groupby("participant", sort=False)["chose_first"].nunique()
    facts = ChoiceFacts(
        first=firsts.iloc[0] if len(firsts) else first,
        unused_columns=read[0].unused,
        both_options=bool(read[0].sides),
        trials=len(frame),
        unanswered=listed - len(frame),
        missing_values=int(differences.isna().to_numpy().sum()),
        simulated=SIMULATED_BY in frame and bool(frame[SIMULATED_BY].notna().any()),
        one_sided=list(sides.index[sides == 1]),
        other_rows=sum(trials.other_rows for trials in read),
        no_first_day=no_first_day,
    )
    differences = differences.fillna(0).reset_index(drop=True)
    condition = next(filter(None, (trials.columns["condition"] for trials in read)), None)
    columns = read[0].columns | {"condition": condition}
    return AnsweredTrials(frame.reset_index(drop=True), differences, columns, facts)


def _read_alike(
    sources: Sequence[UserTable], names: Sequence[str], given: ChoiceColumns
) -> list[Trials]:
    def layout(trials: Trials) -> object:
        return set(trials.differences), trials.columns | {"condition": None}

    read = []
    for source, name in zip(sources, names, strict=True):
        try:
            read.append(read_trials(source.grid, given, re.sub(r"\.\w+$", "", name)))
        except MovierevError as error:
            raise MovierevError(f"{name}: {error}") from error
        source.grid.forget_readings()
        if layout(read[-1]) != layout(read[0]):
            raise MovierevError(f"{name} has other columns than {names[0]}.")
    return read


def _days(frame: pd.DataFrame, is_designed: bool) -> "tuple[pd.Series[int], list[str]]":
    """The days' numbers, and who lacks the first. If most do, each began on their own day."""
    # The days of `design` are their own numbers, also when nobody's file has one of them.
    as_designed = is_designed and set(frame["day"].unique()) <= set("123456")
    days = (
        frame["day"].map({str(day): day for day in range(1, 7)})
        if as_designed
        else day_numbers(frame["day"], frame["participant"])
    )
    is_late = days.groupby(frame["participant"], sort=False).min() > 1
    return days, list(is_late.index[is_late]) if as_designed or is_late.mean() <= 0.5 else []


def _order_of_time(frame: pd.DataFrame) -> np.ndarray:
    """People as they appear, then by day and trial."""
    keys = frame.filter(["day", "trial"])
    keys.insert(0, "participant", pd.factorize(frame["participant"])[0])
    # Trial numbers that start again in each block say less than the order of the rows.
    if "trial" in keys and (keys["trial"].isna().any() or keys.duplicated().any()):
        del keys["trial"]
    return np.lexsort([keys[name] for name in reversed(keys.columns)])
