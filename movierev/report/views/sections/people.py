"""What is said of each person's best models."""

import shlex
from collections.abc import Iterator

import pandas as pd

from movierev.report.charts.heat_map import heat_map
from movierev.report.document import Block, Chart, Level, Table, section
from movierev.report.wording import listed, model_name
from movierev.stats.best_models import FEWEST_TRIALS
from movierev.studies.people.choice_result import Choices
from movierev.studies.people.person_tables import TIE, UNCLASSIFIED

_PEOPLE_IN_CHART = 200
_NAMED_AT_MOST = 3
_FAR_BELOW_CHANCE = 0.45


def best_first(accuracy: pd.DataFrame, result: Choices) -> pd.DataFrame:
    """From anything x model to model x anything."""
    return accuracy[result.mean_accuracy.sort_values(ascending=False, kind="stable").index].T


def below_chance(result: Choices) -> Iterator[str]:
    """A model that is wrong this often has something the wrong way round."""
    accuracy = result.mean_accuracy
    three_errors = 1.5 / result.people["trials"].sum() ** 0.5
    low = accuracy[accuracy < min(_FAR_BELOW_CHANCE, 0.5 - three_errors)].sort_index()
    if low.empty:
        return
    lower = result.lower_chosen
    undirected = low[low.index.isin(result.assume_directions)]
    if undirected.empty:
        cause = "People's later choices go against their first ones: check --train and --day."
    else:
        cause = f"Check --first: does {result.facts.first} mean the first option?"
        if lower:
            cause += (
                f" If so, people mostly chose the lower {listed(lower, 6)}; where less is better, "
                f"say so with --lower-is-better {shlex.quote(','.join(lower))}."
            )
        if result.settings.lower_is_better:
            cause += " Check also the cues that --lower-is-better names now."
    worst = str((low if undirected.empty else undirected).idxmin())
    yield f"{model_name(worst)} is FAR BELOW CHANCE, at {low[worst]:.1%}. {cause}"


def people_in_brief(result: Choices) -> str:
    counts, total = result.people["best_model_count"], result.recovered.sum(numeric_only=True)
    found = (
        f"simulated_by is among the best for {total['among_best']:,} of {total['people']:,}"
        if result.facts.simulated
        else f"{(counts == 1).sum():,} with one best model, {(counts > 1).sum():,} with several"
    )
    short = int((result.people["trials"][counts == 0] < FEWEST_TRIALS).sum())
    why = f" ({short:,} with too few test trials to tell)" if short else ""
    return (
        f"{found}; {(counts == 0).sum():,} unclassified{why}. Predicting a person is not "
        "naming their strategy: see `movierev strategies`."
    )


@section("People", Level.DETAILS)
def people_section(result: Choices) -> Iterator[Block]:
    people = result.people
    shown = best_first(result.by_person.head(_PEOPLE_IN_CHART), result).rename(index=model_name)
    whose = (
        f"the first {_PEOPLE_IN_CHART} people" if len(people) > _PEOPLE_IN_CHART else "each person"
    )
    yield Chart("people", heat_map(shown, "", "Participant"), f"Accuracy for {whose}.")
    cells = {
        "Participant": people["participant"],
        "Best model": people["best_model"].map(_label),
        "Accuracy": people["accuracy"].map("{:.1%}".format),
        "Test trials": people["trials"],
    }
    yield Table(
        "people",
        pd.DataFrame(cells),
        "The models that cannot be told from each person's best; --by person names them all. "
        "Unclassified: none predicts better than chance or a liking for one side. Accuracy is the "
        "best model's, with a guess counting half. Picking the best flatters it.",
        2,
    )
    if len(recovered := result.recovered):
        yield Table(
            "recovered",
            recovered.assign(simulated_by=recovered["simulated_by"].map(model_name)).rename(
                columns=lambda name: name.replace("_", " ").capitalize()
            ),
            "Simulated people for whom the model that chose is the best alone, is among the best "
            "(alone or not), or is missed. A model that ignores the cues should be unclassified.",
        )


def _label(best: str) -> str:
    if best == UNCLASSIFIED:
        return "Unclassified"
    names = [model_name(name) for name in best.split(TIE)]
    return (
        TIE.join(names)
        if len(names) <= _NAMED_AT_MOST
        else f"Not distinguished ({len(names)} models)"
    )
