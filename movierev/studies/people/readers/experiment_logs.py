"""The files of jsPsych and PsychoPy, which have a row for every screen, and often one person."""

import re

import numpy as np

from movierev.errors import MovierevError
from movierev.studies.people.readers.cue_columns import find_cues
from movierev.studies.people.readers.roles import find_column, is_outcome, name_it
from movierev.studies.people.settings import ChoiceColumns
from movierev.tabular.grid import Grid, plain_name

_LOOP = re.compile(r".+\.this(Trial|Rep)?N")
_ANSWER = re.compile(r".+\.(keys|clicked_name|response)|button_pressed|key_press")
_TAGS = ("task", "phase", "block", "part", "screen", "type", "trialtype", "trialpart", "testpart")
_NO_TRIAL = r"(?i)(practi[cs]e|instruction|fixation|feedback).*"


def is_experiment_log(grid: Grid) -> bool:
    is_psychopy = "psychopyVersion" in grid.columns or any(map(_LOOP.fullmatch, grid.columns))
    return is_psychopy or {"trial_type", "trial_index"} <= set(grid.columns)


def logged_trials(grid: Grid, given: ChoiceColumns) -> tuple[Grid, str]:
    """The rows that show cues and are no practice, and the column of their choices."""
    shown = np.zeros(len(grid.lines), dtype=bool)
    # Only which rows have cues matters here, so any way of pairing the columns will do.
    for cue in find_cues(grid, given.cues, [], (), may_be_ambiguous=True).values():
        for column in cue.columns:
            shown |= grid.lines.isin(grid.known(column).index)
    rows = shown & ~_other_screens(grid)
    if not rows.any():
        raise MovierevError("It has no trials, other than practice.")
    trials = grid.with_rows(rows)
    choice = find_column(trials, "choice", given.choice)
    if choice is None or (given.choice is None and is_outcome(choice)):
        choice = _answers(trials)
    if "trial_type" in trials.columns:
        _require_one_screen_a_trial(trials, choice)
    # A person's name may be logged only on the screen that asked for it.
    who = find_column(grid, "participant", given.participant)
    if who and len(names := set(grid.texts(who)) - {""}) == 1:
        everywhere = np.full(len(trials.lines), names.pop(), object)
        trials = trials.with_columns(trials.lines, trials.stored | {who: everywhere})
    return trials, choice


def first_button(trials: Grid, choice: str) -> str | None:
    """jsPsych numbers a screen's buttons from 0."""
    if "trial_type" not in trials.columns or choice not in ("response", "button_pressed"):
        return None
    answers = trials.known(choice)
    on_buttons = trials.texts("trial_type")[answers.index].str.endswith("button-response").all()
    return "0" if len(answers) and on_buttons and set(answers) <= {"0", "1"} else None


def _other_screens(grid: Grid) -> "np.ndarray":
    other = np.zeros(len(grid.lines), dtype=bool)
    for column in grid.columns:
        cells, name = grid.texts(column), plain_name(column)
        if name in _TAGS:
            other |= cells.str.fullmatch(_NO_TRIAL).to_numpy(dtype=bool)
        elif name in ("practice", "ispractice"):
            other |= cells.str.casefold().isin(["1", "true", "yes"]).to_numpy()
        elif _LOOP.fullmatch(column) and name.startswith("prac"):
            other |= grid.lines.isin(grid.known(column).index)
    return other


def _answers(trials: Grid) -> str:
    """The one component that took answers of two kinds. A key that only goes on has one."""
    filled = [name for name in filter(_ANSWER.fullmatch, trials.columns) if len(trials.known(name))]
    # PsychoPy repeats a component's column under its loop's name.
    filled = [name for name in filled if name.partition(".")[2] not in filled]
    varied = [name for name in filled if trials.known(name).nunique() > 1] or filled
    if len(varied) != 1:
        raise name_it("choice", varied or trials.columns)
    return varied[0]


def _require_one_screen_a_trial(trials: Grid, choice: str) -> None:
    """A rating that follows each choice, and carries its cues, would pass for a choice."""
    kinds = trials.texts("trial_type")[trials.known(choice).index].unique()
    plugins = [kind for kind in kinds if kind.endswith("-response") or kind.startswith("survey")]
    if choice == "response" and len(plugins) > 1:
        raise MovierevError(
            f"Screens of several kinds have cues and a response ({', '.join(plugins)}). Keep the "
            "rows of the choices, or name a column that only they fill with --choice."
        )
