"""Files that do not belong together: copies, second sittings, and those of another study."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from movierev.errors import MovierevError
from movierev.studies.people.readers.choice_table import Trials
from movierev.tabular.columns import UserTable

_BLOCK = 5
"""`design` gives each of its five correlations once to every five participants."""
_TWO_STUDIES = "Analyse each study's files apart."


def file_names(sources: Sequence[UserTable]) -> list[str]:
    """Short names that tell the tables apart, such as ann/data.csv and bob/data.csv."""
    paths = [Path(source.path or f"table {at}") for at, source in enumerate(sources, start=1)]
    for depth in range(1, max(len(path.parts) for path in paths) + 1):
        names = ["/".join(path.parts[-depth:]) for path in paths]
        if len(set(names)) == len(set(paths)):
            break
    return names if len(sources) > 1 else [sources[0].name]


def require_no_copies(sources: Sequence[UserTable], names: Sequence[str]) -> None:
    seen: dict[str, str] = {}
    for source, name in zip(sources, names, strict=True):
        if source.sha256 in seen:
            raise MovierevError(
                f"Two of the files are the same, {seen[source.sha256]} and {name}, which would "
                "count their trials twice."
            )
        seen[source.sha256] = name


def require_one_study(read: Sequence[Trials], names: Sequence[str]) -> None:
    designed = {at: trials for at, trials in enumerate(read) if trials.design is not None}
    if len(read) > 1:
        _require_no_second_download(read, names)
    if designed:
        _require_one_design(designed, names)
    if len(read) > 1:
        _require_each_trial_once(read, names)
        _require_each_sitting_once(read, names)
    if len(designed) > 1:
        _require_one_answer_a_trial(designed, names)


def _require_no_second_download(read: Sequence[Trials], names: Sequence[str]) -> None:
    """A browser saves a second x.csv as "x (1).csv". Only their content can show two people."""
    seen: dict[tuple[str, ...], str] = {}
    for trials, name in zip(read, names, strict=True):
        original = re.sub(r" ?\(\d{1,2}\)(?=\.\w+$)", "", name)
        keys = [trials.frame[key].tolist() for key in ("participant", "day") if key in trials.frame]
        for who in (
            dict.fromkeys(zip(*keys, strict=True)) if trials.columns["participant"] else [()]
        ):
            if (other := seen.setdefault((original, *who), name)) != name:
                raise MovierevError(
                    f"{other} and {name} look like two downloads of one file. Keep the one that "
                    "counts, or rename them if they are not."
                )


def _require_one_design(designed: dict[int, Trials], names: Sequence[str]) -> None:
    """By the studies' marks. Files without one can only show it by their correlations."""
    rows = pd.concat({at: t.design for at, t in designed.items()}, names=["file"])
    rows = rows.reset_index("file").drop_duplicates(ignore_index=True).dropna(subset="participant")
    if "study" in rows and (clash := _clash(rows.assign(all=0), ["all"], "study", names)):
        files, one, other = clash
        raise MovierevError(
            f"{files} are of different studies, marked {one['study']} and {other['study']}. "
            + _TWO_STUDIES
        )
    # The page saves a file for each person and day; a larger table may have been made otherwise.
    saved = rows[rows.groupby("file")["file"].transform("size") == 1]
    if clash := _clash(saved, ["participant"], "correlation", names):
        raise MovierevError(
            f"{clash[0]} are of different studies: participant {clash[1]['participant']} has "
            f"another correlation in each. {_TWO_STUDIES}"
        )
    saved = saved.assign(block=(pd.to_numeric(saved["participant"], errors="coerce") - 1) // _BLOCK)
    if clash := _clash(saved, ["block", "correlation"], "participant", names):
        files, one, other = clash
        raise MovierevError(
            f"{files} are of different studies: in one, participants {one['participant']} and "
            f"{other['participant']} would not have the same correlation. {_TWO_STUDIES}"
        )


def _require_each_trial_once(read: Sequence[Trials], names: Sequence[str]) -> None:
    """A trial that is in two files would be fitted and then predicted."""
    if not {"day", "trial"} & set(read[0].frame):
        return
    rows = pd.concat([t.frame for t in read], keys=range(len(read)))
    cues = pd.concat([t.differences for t in read]).add_prefix("cue ").set_axis(rows.index)
    rows = pd.concat([rows, cues], axis=1).dropna(subset="choice")
    rows = rows[~rows.assign(file=rows.index.get_level_values(0)).duplicated()]
    for place in rows.duplicated().to_numpy().nonzero()[0]:
        # Up to here, only the two have a twin.
        twins = rows.iloc[: place + 1].duplicated(keep=False)
        (other, _), (file, line) = twins.index[twins]
        raise MovierevError(
            f"Line {line} of {names[file]} repeats a trial from {names[other]}. "
            "Give each trial once."
        )


def _require_each_sitting_once(read: Sequence[Trials], names: Sequence[str]) -> None:
    """Two people who were given one number would become one person."""
    seen: dict[tuple[str, ...], str] = {}
    for trials, name in zip(read, names, strict=True):
        for sitting in trials.sittings:
            if (other := seen.setdefault(sitting, name)) != name:
                raise MovierevError(
                    f"{other} and {name} are both of participant {sitting[0]}. Keep one, name a "
                    "column that tells people apart with --participant, or sittings with --day."
                )


def _require_one_answer_a_trial(designed: dict[int, Trials], names: Sequence[str]) -> None:
    rows = pd.concat({at: trials.frame for at, trials in designed.items()}, names=["file"])
    rows = rows.reset_index("file").dropna(subset="choice")
    if clash := _clash(rows, ["participant", "day", "trial"], "file", names):
        files, trial, _ = clash
        raise MovierevError(
            f"{files} both answer day {trial['day']} of participant {trial['participant']}. They "
            "are of different studies, or the day was done twice. Keep the one that counts."
        )


def _clash(
    rows: pd.DataFrame, keys: list[str], column: str, names: Sequence[str]
) -> "tuple[str, pd.Series, pd.Series] | None":
    """Two rows that agree in `keys` and differ in `column`, after the names of their files."""
    distinct = rows.dropna(subset=[*keys, column]).drop_duplicates([*keys, column])
    later = distinct[distinct.duplicated(keys)]
    if later.empty:
        return None
    other = later.iloc[0]
    one = distinct[distinct[keys].eq(other[keys]).all(axis=1)].iloc[0]
    first, second = names[one["file"]], names[other["file"]]
    return f"The rows of {first}" if first == second else f"{first} and {second}", one, other
