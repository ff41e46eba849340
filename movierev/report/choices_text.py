"""What `choices` prints, and its page."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.page import Chart, Page, Section, Table
from movierev.report.text import aligned, labelled, listed, paragraph, span
from movierev.report.tradeoff_text import model_rows, statistics_table, tradeoff_json
from movierev.report.wording import SCALES, association_and_verdict, leader
from movierev.stats.paper_results import EXPERIMENT_1
from movierev.studies.people.choices import BLOCKS, Choices

_PEOPLE_SHOWN = 30


def main_table(result: Choices) -> pd.DataFrame:
    return result.accuracy


def as_json(result: Choices) -> dict[str, Any]:
    return {
        "settings": asdict(result.settings),
        "data": asdict(result.facts),
        "too_few": result.too_few,
        "models": result.accuracy.to_dict("records"),
        "people": result.people.to_dict("records"),
        "by_person": result.by_person.to_dict("index"),
        "by_day": result.by_day.to_dict("index"),
        "time_effect": result.time_effect.to_dict("records"),
        "tradeoffs": {scale: tradeoff_json(found) for scale, found in result.tradeoffs.items()},
        "finding": finding(result),
    }


def as_text(result: Choices) -> str:
    by_day = result.by_day.T.map("{:.1%}".format).rename(columns=str)
    people = _people(result)
    tables = [
        model_rows(result, ".1%"),
        by_day.iloc[:, :8].rename_axis(f"By {_period(result)}").reset_index(),
        people.head(_PEOPLE_SHOWN),
    ]
    for scale, tradeoff in result.tradeoffs.items():
        tables.append(
            statistics_table(tradeoff, EXPERIMENT_1).rename(
                columns={"Statistic": SCALES[scale].capitalize()}
            )
        )
    parts = [
        aligned(
            list(table.columns), table.to_numpy().tolist(), left=2 if "Participant" in table else 1
        )
        for table in tables
    ]
    if len(people) > _PEOPLE_SHOWN:
        parts[2] += f"\n... and {len(people) - _PEOPLE_SHOWN:,} more; --by person lists everyone."
    return "\n\n".join([labelled(_facts(result)), *parts, paragraph(finding(result))])


def finding(result: Choices) -> str:
    whose = "these simulated choices" if result.facts.simulated else "these choices"
    flexibility = "" if result.settings.ranks == "none" else f" {association_and_verdict(result)}"
    return f"The best model of {whose} is {leader(result)}. {_time(result)}{flexibility}"


def as_page(result: Choices) -> Page:
    from movierev.report import figures, sections

    order, period = result.mean_accuracy.sort_values(ascending=False).index, _period(result)
    by_person, effect = result.by_person[order], result.time_effect
    time: list[Any] = [
        _time(result),
        Chart(
            "days",
            figures.heat_map(result.by_day[order].T, "", period.capitalize()),
            "Percent correct.",
        ),
    ]
    if len(effect):
        cells = {
            "Model": effect["model"].map(figures.label),
            f"Points a {period}": (100 * effect["slope"]).map("{:.2f}".format),
            "95% interval": [
                span(100 * low, 100 * high) for low, high in effect[["low", "high"]].to_numpy()
            ],
            "p": effect["p"].map("{:.3f}".format),
        }
        time.append(
            Table(
                "time",
                pd.DataFrame(cells),
                "t tests of people's own slopes; Holm's correction for the single models.",
            )
        )
    shown = by_person.head(200)
    caption = "Accuracy for each person" + (
        f", of the first {len(shown)}." if len(shown) < len(by_person) else "."
    )
    people: list[Any] = [
        Chart("people", figures.heat_map(shown.T, "", "Participant"), caption),
        Table(
            "people",
            _people(result),
            "Each person's best model. Picking the best flatters its accuracy.",
            2,
        ),
    ]
    subject = "in these simulated choices" if result.facts.simulated else "in these choices"
    names = [source.name for source in result.sources]
    return Page(
        "Experiment 1 of Schulz, Speekenbrink and Shanks (2014), on "
        f"{listed(names[:3])}{' and more' * bool(names[3:])}",
        sections.headline(result.tradeoff, subject)
        if result.tradeoffs
        else f"The best model {subject} is {figures.plain(leader(result))}",
        [*sections.flexibility_findings(result), sections.best_models(result), _time(result)],
        [
            sections.accuracy_section(result, "Intervals come from resampling the people."),
            *sections.flexibility_sections(result, EXPERIMENT_1),
            Section("Time", time),
            Section("People", people),
            Section("The data", [sections.facts_table(_facts(result))]),
        ],
        [
            sections.command_line(
                ["choices", *names],
                asdict(result.settings) | sections.models_option(result) | {"out": "report.html"},
            )
        ],
    )


def _period(result: Choices) -> str:
    return "day" if result.settings.day else "block"


def _time(result: Choices) -> str:
    if result.time_effect.empty:
        return f"An effect of time needs two people with two test {_period(result)}s each."
    _, slope, low, high, p = result.time_effect.iloc[0]
    return (
        f"Accuracy {'changes' if p < 0.05 else 'does not clearly change'} with time: "
        f"{100 * slope:+.1f} points a {_period(result)} (95% interval "
        f"{span(100 * low, 100 * high, '.1f')}; {'p < 0.001' if p < 0.001 else f'p = {p:.3f}'})."
    )


def _people(result: Choices) -> pd.DataFrame:
    def brief(tied: str) -> str:
        first, *others = tied.split(" = ")
        return f"{first} and {len(others)} tied" if others else first

    people = result.people
    return pd.DataFrame(
        {
            "Participant": people["participant"],
            "best model": people["best_model"].map(brief),
            "accuracy": people["accuracy"].map("{:.1%}".format),
            "test trials": people["trials"],
        }
    )


def _facts(result: Choices) -> list[tuple[str, str]]:
    facts, settings = result.facts, result.settings
    fitted = f"first {settings.train} trials" if settings.train else "first day"
    blocks = "" if settings.day else f", in {BLOCKS} blocks"
    form = "first option minus second" if facts.both_options else "read as differences"
    rows = [
        (
            "People",
            f"{len(result.people):,}{', SIMULATED' if facts.simulated else ''}. Models fit each "
            f"one's {fitted}, and predict the rest{blocks}.",
        ),
        ("Cues", f"{', '.join(settings.cues or ())} ({form})."),
        ("Coding", f"{settings.choice} = {facts.first} means the first option."),
        (
            "Missing",
            f"{facts.unanswered:,} trials without a choice are left out. "
            f"{facts.missing_values:,} missing cues count as no difference.",
        ),
    ]
    if facts.unused_columns:
        rows.append(("Not used", _some(facts.unused_columns)))
    if result.too_few:
        rows.append(
            (
                "Too few",
                f"{len(result.too_few):,} left out, with their trials: "
                + _some([f"{name}\xa0({count})" for name, count in result.too_few.items()]),
            )
        )
    if facts.one_sided:
        rows.append(("One-sided", f"Always chose the same side: {_some(facts.one_sided)}"))
    return rows


def _some(names: list[str]) -> str:
    return ", ".join(names[:40]) + (
        f" and {len(names) - 40:,} more (see --format json)." if names[40:] else "."
    )
