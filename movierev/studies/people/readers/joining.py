"""Join tables of choices into each person's answered trials, in order of time."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from movierev.errors import MovierevError
from movierev.studies.people.readers.choice_table import (
    SIMULATED_BY,
    Trials,
    chose_first,
    day_numbers,
    read_trials,
)
from movierev.studies.people.settings import ChoiceColumns
from movierev.tabular.columns import UserTable


@dataclass(frozen=True)
class ChoiceFacts:
    """How the tables were read, and what was missing.

    Attributes:
        first: The choice that means the first option.
        both_options: The tables give each option's attributes, not their differences.
        one_sided: The people who always chose the same side.
    """

    first: str | None
    unused_columns: list[str]
    both_options: bool
    trials: int
    unanswered: int
    missing_values: int
    simulated: bool
    one_sided: list[str]


@dataclass(frozen=True)
class AnsweredTrials:
    """`frame` and `differences` have a row for each trial; `columns` names each role's column."""

    frame: pd.DataFrame
    differences: pd.DataFrame
    columns: dict[str, str | None]
    facts: ChoiceFacts


def answered_trials(sources: Sequence[UserTable], given: ChoiceColumns) -> AnsweredTrials:
    """The answered trials of all the tables, each person's in order of time."""
    if len({source.sha256 for source in sources}) < len(sources):
        raise MovierevError("Two of the files are the same, which would count their trials twice.")
    read = []
    for source in sources:
        try:
            read.append(read_trials(source.grid, given))
        except MovierevError as error:
            raise MovierevError(f"{source.name}: {error}") from error
        if (
            set(read[-1].differences) != set(read[0].differences)
            or read[-1].columns != read[0].columns
        ):
            raise MovierevError(f"{source.name} has other columns than {sources[0].name}.")
    everything = pd.concat([trials.frame for trials in read], ignore_index=True)
    _require_no_overlap(read, sources)
    frame = everything.dropna(subset="choice")
    if frame.empty:
        raise MovierevError(
            f"The column {read[0].columns['choice']} is empty: no choices are filled in."
        )
    frame = frame.assign(chose_first=chose_first(frame["choice"], given.first, read[0].sides))
    order = ["participant"]
    if "day" in frame:
        frame["day"] = day_numbers(frame["day"], frame["participant"])
        order.append("day")
    # Trial numbers that start again in each block say less than the order of the rows.
    if (
        "trial" in frame
        and frame["trial"].notna().all()
        and not frame.duplicated([*order, "trial"]).any()
    ):
        order.append("trial")
    appearance = {name: place for place, name in enumerate(frame["participant"].unique())}
    frame = frame.sort_values(
        order,
        kind="stable",
        key=lambda column: column.map(appearance) if column.name == "participant" else column,
    )
    differences = pd.concat([trials.differences for trials in read], ignore_index=True).loc[
        frame.index
    ]
    firsts = frame.loc[frame["chose_first"], "choice"]
    sides = frame.groupby("participant", sort=False)["chose_first"].nunique()
    facts = ChoiceFacts(
        first=firsts.iloc[0] if len(firsts) else given.first,
        unused_columns=read[0].unused,
        both_options=bool(read[0].sides),
        trials=len(frame),
        unanswered=len(everything) - len(frame),
        missing_values=int(differences.isna().to_numpy().sum()),
        simulated=SIMULATED_BY in frame and bool(frame[SIMULATED_BY].notna().any()),
        one_sided=list(sides.index[sides == 1]),
    )
    differences = differences.fillna(0).reset_index(drop=True)
    return AnsweredTrials(frame.reset_index(drop=True), differences, read[0].columns, facts)


def _require_no_overlap(read: Sequence[Trials], sources: Sequence[UserTable]) -> None:
    """A trial that is in two files would be fitted and then predicted."""
    if len(read) > 1 and {"day", "trial"} & set(read[0].frame):
        answered = [
            t.frame.join(t.differences.add_prefix("cue ")).dropna(subset="choice").drop_duplicates()
            for t in read
        ]
        rows = pd.concat(answered, keys=range(len(read)))
        for file, line in rows.index[rows.duplicated()]:
            raise MovierevError(
                f"Line {line} of {sources[file].name} repeats a trial from another file. "
                "Give each trial once."
            )
