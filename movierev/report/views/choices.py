"""What is said of `choices`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.charts.heat_map import heat_map
from movierev.report.document import (
    Block,
    Chart,
    Document,
    Level,
    Paragraph,
    Recipe,
    section,
)
from movierev.report.views.sections.accuracy import accuracy_section
from movierev.report.views.sections.choice_facts import reading_facts, some
from movierev.report.views.sections.opening import PAPER, accuracy_document, answers_json
from movierev.report.views.sections.peak import peak_section
from movierev.report.views.sections.people import (
    below_chance,
    best_first,
    people_in_brief,
    people_section,
)
from movierev.report.views.sections.recipes import changed_options, tables_recipe
from movierev.report.views.sections.recovery import recovery_section
from movierev.report.views.sections.regression import regression_section, tradeoffs_json
from movierev.report.views.sections.tables import facts_table, table_of_models
from movierev.report.views.sections.tradeoff import curve_section
from movierev.report.wording import listed, model_name, people_counted, points_span
from movierev.stats.paper_results import EXPERIMENT_1
from movierev.studies.people.choice_result import Choices
from movierev.studies.people.choices import BLOCKS
from movierev.studies.people.settings import TRAINING_TRIALS

_TALLIED = {None: "", "same": " (on one scale)", "different": " (in different units)"}


def document(result: Choices) -> Document:
    names = listed(list(dict.fromkeys(source.name for source in result.sources)), 3)
    who = people_counted(len(result.people), "simulated" * result.facts.simulated)
    return accuracy_document(
        result,
        f"Predicting people's choices: Experiment 1 of {PAPER}, on {names}",
        f"in {_these(result)}",
        f"Which of two options will a person choose? The choices are those of "
        f"{who} in {names}. {len(result.accuracy)} models learned from each "
        f"person's {_fitted(result)}, and predicted the rest. Their cues, the facts to predict "
        f"from, were {listed(list(result.settings.cues or ()), 6)}.",
        [
            curve_section(result),
            accuracy_section(result, "Intervals come from resampling the people."),
            regression_section(result, EXPERIMENT_1),
            peak_section(result, EXPERIMENT_1["peak"]),
            recovery_section(result.recovery),
            _time_section(result),
            people_section(result),
            _data_section(result),
        ],
        lambda: _recipe(result),
        caveats=list(below_chance(result)),
    )


def as_json(result: Choices) -> dict[str, Any]:
    return {
        "settings": asdict(result.settings),
        "data": asdict(result.facts),
        "too_few": result.too_few,
        "models": result.accuracy.to_dict("records"),
        "people": result.people.to_dict("records"),
        "recovered": result.recovered.to_dict("records"),
        "cue_units": result.cue_units,
        "by_person": result.by_person.to_dict("index"),
        "by_day": result.by_day.to_dict("index"),
        "time_effect": result.time_effect.to_dict("records"),
        "tradeoffs": tradeoffs_json(result),
        **answers_json(result.answers, document(result)),
    }


def main_table(result: Choices) -> pd.DataFrame:
    return result.accuracy


def _recipe(result: Choices) -> Recipe:
    settings = result.settings
    columns = {"participant": settings.participant, "choice": settings.choice, "day": settings.day}
    usual = [role for role, column in columns.items() if column == role]
    usual += ["train"] if not settings.day and settings.train == TRAINING_TRIALS else []
    return tables_recipe(result, changed_options(settings, *usual))


def _fitted(result: Choices) -> str:
    return f"first {result.settings.train} trials" if result.settings.train else "first day"


def _these(result: Choices) -> str:
    return "these simulated choices" if result.facts.simulated else "these choices"


def _period(result: Choices) -> str:
    return "day" if result.settings.day else "block"


def _time(result: Choices) -> str:
    if result.time_effect.empty:
        return f"An effect of time needs two people with two test {_period(result)}s each."
    _, slope, low, high, p = result.time_effect.iloc[0]
    return (
        f"Accuracy {'changes' if p < 0.05 else 'does not clearly change'} with time: "
        f"{100 * slope:+.1f} points (95% interval {points_span(low, high)}) "
        f"a {_period(result)}{'' if result.settings.day else ' of trials'}, "
        f"{'p < 0.001' if p < 0.001 else f'p = {p:.3f}'}."
    )


@section("Time", Level.DETAILS)
def _time_section(result: Choices) -> Iterator[Block]:
    period, by_day = _period(result), best_first(result.by_day, result).rename(columns=str)
    yield Paragraph(_time(result))
    chart = heat_map(by_day.rename(index=model_name), "", period.capitalize())
    yield Chart("days", chart, "Percent correct.")
    yield table_of_models(
        "days",
        by_day.map("{:.1%}".format),
        f"Accuracy in each test {period}.",
        f"By {period}",
    )
    if len(result.time_effect):
        rows = {
            name: {
                f"Points a {period}": f"{100 * effect['slope']:.2f}",
                "95% interval": points_span(effect["low"], effect["high"], ".2f"),
                "p": f"{effect['p']:.3f}",
            }
            for name, effect in result.time_effect.set_index("model").iterrows()
        }
        yield table_of_models(
            "time",
            pd.DataFrame.from_dict(rows, orient="index"),
            "t tests of people's own slopes; Holm's correction for the single models.",
            level=Level.DETAILS,
        )


@section("The data")
def _data_section(result: Choices) -> Iterator[Block]:
    facts, settings = result.facts, result.settings
    blocks = "" if settings.day else f", in {BLOCKS} blocks"
    form = "first minus second" if facts.both_options else "read as differences"
    who = people_counted(len(result.people), "SIMULATED" * facts.simulated)
    first = f"{settings.choice} = {facts.first} means the first option. " * (facts.first != "first")
    rows = [
        ("Task", f"Predict {who}'s choices from their {_fitted(result)}{blocks}."),
        ("People", people_in_brief(result)),
        ("Cues", f"{', '.join(settings.cues or ())}{_TALLIED[result.cue_units]}."),
        ("Coding", f"{first}Cues are {form}."),
    ]
    rows += reading_facts(facts)
    if facts.no_first_day:
        rows.append(("No day 1", f"Left out, with nothing to fit: {some(facts.no_first_day)}"))

    if result.too_few:
        rows.append(
            (
                "Too few",
                f"{len(result.too_few):,} left out, with their trials: "
                + some([f"{name}\xa0({count})" for name, count in result.too_few.items()]),
            )
        )
    yield facts_table(rows)
