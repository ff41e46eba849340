"""What is said of `strategies`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.charts.shares import strategy_shares
from movierev.report.document import Block, Chart, Document, Level, Paragraph, Table, section
from movierev.report.views.sections.choice_facts import reading_facts
from movierev.report.views.sections.recipes import changed_options, tables_recipe
from movierev.report.views.sections.tables import facts_table
from movierev.report.wording import label, listed, number, people_counted, points_span
from movierev.studies.people.classification import ABOVE_GUESSING, CLEARLY_AHEAD
from movierev.studies.people.strategies import EVERYONE, Strategies
from movierev.studies.people.strategy_rules import GUESSING, UNCLASSIFIED

_SURE, _WELL_RECOVERED = 0.95, 0.8
_GROUPS_SHOWN = 6
_EVERYONE = "Everyone"
_TERMS = {
    "Validity": "How often a cue, where the options differ on it, points to the better one.",
    "Take The Best": "Follow the most valid cue on which the options differ.",
    "Weighted additive": "Add up all the cues, each weighted by its validity.",
    "Equal weights": "Count the cues for each option.",
    "Probabilistic": "The same choices, with more errors on the harder trials.",
    "Other": "A steady way of choosing that is none of these.",
    "95% interval": "The range of values that the data leave plausible.",
}


def document(result: Strategies) -> Document:
    names = listed(list(dict.fromkeys(source.name for source in result.sources)), 3)
    kind = "simulated" * result.facts.simulated
    return Document(
        f"Which strategies do people use in {names}?",
        _headline(result, kind),
        list(_finding(result)),
        [
            *([] if _is_one_person(result) else [_group_section(result)]),
            _recovery_section(result),
            _people_section(result),
            _data_section(result),
        ],
        [
            f"In {names}, {_everyone(result, kind)} chose between two "
            f"options described by {len(result.validities)} cues, facts of known validity. Each "
            "person's choices were compared with what each strategy would have chosen."
        ],
        terms=_TERMS,
        make_recipe=lambda: tables_recipe(result, changed_options(result.settings)),
    )


def as_json(result: Strategies) -> dict[str, Any]:
    return {
        "run_id": result.run_id,
        "settings": asdict(result.settings),
        "data": asdict(result.facts),
        "validities": result.validities,
        "people": result.people.to_dict("records"),
        "group": result.group.to_dict("records"),
        "confusion": result.confusion.to_dict("index"),
        "recovered": result.recovered.to_dict(),
        "alike": result.alike,
        "against_cues": result.against_cues,
        "finding": " ".join(_finding(result)),
    }


def main_table(result: Strategies) -> pd.DataFrame:
    return result.people


def _groups(result: Strategies) -> dict[str, pd.DataFrame]:
    """Each group's rows, by the strategies' titles."""
    return {
        _EVERYONE if condition == EVERYONE else f"In condition {label(condition)}": rows.set_index(
            rows["strategy"].map(result.titles)
        )
        for condition, rows in result.group.groupby("condition", sort=False)
    }


def _everyone(result: Strategies, kind: str) -> str:
    return people_counted(result.people["participant"].nunique(), kind)


def _is_one_person(result: Strategies) -> bool:
    """One person says nothing of a population's shares."""
    return result.people["participant"].nunique() == 1


def _counted(result: Strategies, count: int, kind: str = "") -> str:
    """Someone in two conditions counts twice, and is then no longer one person."""
    if result.people["participant"].is_unique:
        return people_counted(count, kind)
    return f"{count:,} {'case' if count == 1 else 'cases'} of a person in a condition"


def _headline(result: Strategies, kind: str) -> str:
    families = result.people["strategy"].map(result.families).value_counts()
    if len(result.people) == 1:
        found = result.titles[str(families.index[0])] if len(families) else "unclear"
        return f"This person's strategy is {found}"
    everyone = _counted(result, len(result.people), kind)
    if 2 * families.sum() < len(result.people):
        return f"For most of these {everyone}, no strategy is clearly ahead"
    usual = [result.titles[str(name)] for name in families.index[families == families.max()]]
    count = f"{families.max():,} of {everyone}{' each' if usual[1:] else ''}"
    return f"The commonest strategy is {listed(usual)}: {count}"


def _labels_given(result: Strategies) -> str:
    if len(result.people) == 1:
        person = result.people.iloc[0]
        ahead = "not clearly" if person["strategy"] == UNCLASSIFIED else "clearly"
        return (
            f"The likeliest strategy is {_titled(result, person['likeliest'])}, with a probability "
            f"of {person['probability']:.2f}. It is {ahead} ahead of the others."
        )
    families = result.people["strategy"].map(result.families).value_counts()
    counts = [f"{result.titles[str(name)]} for {count:,}" for name, count in families.items()]
    if unclassified := int((result.people["strategy"] == UNCLASSIFIED).sum()):
        counts.append(f"none for {unclassified:,}")
    return (
        f"Of {_counted(result, len(result.people))}, the strategy that is clearly ahead is "
        f"{listed(counts)}. Here a strategy's plain and probabilistic forms count as one."
    )


def _titled(result: Strategies, likeliest: str) -> str:
    return " = ".join(result.titles[name] for name in likeliest.split(" = "))


def _finding(result: Strategies) -> Iterator[str]:
    yield _labels_given(result)
    if result.against_cues:
        yield (
            f"{len(result.against_cues):,} of them mostly choose against the cues. Check --first "
            "and --lower-is-better."
        )
    groups = {} if _is_one_person(result) else _groups(result)
    for name, rows in list(groups.items())[:_GROUPS_SHOWN]:
        top = rows.nlargest(1, "share").iloc[0]
        sure = "is" if top["protected_exceedance"] >= _SURE else "is not yet sure, but may be"
        yield (
            f"{'Overall' if name == _EVERYONE else name}, the commonest single form {sure} "
            f"{top.name}, with a share of {top['share']:.0%} (95% interval "
            f"{points_span(top['low'], top['high'], '.0f')})."
        )
    yield from _alike(result)
    noise = result.settings.noise
    recovered = result.recovered.drop(GUESSING).rename(result.titles)
    choosers = f"On these stimuli, simulated users of the cues with {noise:.0%} errors are"
    if len(weak := recovered[recovered < _WELL_RECOVERED]):
        shares = listed([f"{share:.0%} for {name}" for name, share in weak.items()])
        yield f"{choosers} often missed: the share recognised is only {shares}."
    else:
        yield f"{choosers} recognised {recovered.min():.0%} of the time, at worst."


def _alike(result: Strategies) -> Iterator[str]:
    """A sentence for each set of strategies that predict alike."""
    later = {other for _, other in result.alike}
    for first in dict.fromkeys(one for one, _ in result.alike if one not in later):
        others = [other for one, other in result.alike if one == first]
        tied = result.people["likeliest"].str.split(" = ")
        count = sum(first in its and not set(its).isdisjoint(others) for its in tied)
        ahead = f"; they are jointly the likeliest for {_counted(result, count)}" if count else ""
        rest = listed([result.titles[other] for other in others])
        yield f"These stimuli cannot tell {result.titles[first]} from {rest}{ahead}."


@section("The group")
def _group_section(result: Strategies) -> Iterator[Block]:
    groups = _groups(result)
    yield Chart(
        "shares",
        strategy_shares(dict(list(groups.items())[:_GROUPS_SHOWN])),
        "The estimated share of the population that uses each strategy, with its 95% interval.",
    )
    yield Paragraph(
        "Clear and Likeliest count the people for whom a strategy is clearly ahead, or ahead at "
        "all. Share is its estimated share of the population, and PXP (the protected exceedance "
        "probability) the chance that it is the commonest there."
    )
    for place, (name, rows) in enumerate(groups.items()):
        cells = {
            name: rows.index,
            "Clear": rows["classified"],
            "Likeliest": rows["likeliest"],
            "Share": rows["share"].map("{:.0%}".format),
            "95% interval": [
                points_span(low, high, ".0f") for low, high in rows[["low", "high"]].to_numpy()
            ],
            "PXP": rows["protected_exceedance"].map("{:.2f}".format),
        }
        yield Table(
            f"shares_{place}" if place else "shares",
            pd.DataFrame(cells).reset_index(drop=True),
            "",
            level=Level.SUMMARY if place < 3 else Level.DETAILS,
        )


@section("Which strategies these stimuli can tell apart")
def _recovery_section(result: Strategies) -> Iterator[Block]:
    numbers = {name: str(place) for place, name in enumerate(result.confusion.columns, start=1)}
    headings = numbers | {"other": "Other", UNCLASSIFIED: "Unclear"}
    cells = result.confusion.map(lambda share: f"{100 * share:.0f}").rename(columns=headings)
    rows = [f"{numbers[name]} {result.titles[name]}" for name in result.confusion.index]
    cells.insert(0, "% of simulated choosers called", rows)
    yield Table(
        "confusion",
        cells.reset_index(drop=True),
        f"{result.settings.simulations:,} choosers of each strategy (a row) were simulated on the "
        f"participants' own trials, with {result.settings.noise:.0%} errors. A column is the "
        "strategy that they were given, numbered as the rows.",
    )


@section("People", Level.DETAILS)
def _people_section(result: Strategies) -> Iterator[Block]:
    people, titles = result.people, result.titles
    cells = {
        "Participant": people["participant"],
        **({"Condition": people["condition"]} if "condition" in people else {}),
        "Strategy": people["strategy"].map(titles),
        "Likeliest": [_titled(result, tied) for tied in people["likeliest"]],
        "Runner-up": people["runner_up"].map(titles),
        "Probability": people["probability"].map("{:.2f}".format),
        "Errors": people["error_rate"].map(lambda share: number(share, ".0%")),
    }
    yield Table(
        "people",
        pd.DataFrame(cells),
        f"A strategy is named if it is {CLEARLY_AHEAD} times as likely as the next, its two forms "
        f"counting as one, and {ABOVE_GUESSING} times as likely as guessing. The probability and "
        "the errors are those of the likeliest.",
        len(cells) - 2,
    )


@section("The data")
def _data_section(result: Strategies) -> Iterator[Block]:
    cues = ", ".join(f"{cue}\xa0({validity:g})" for cue, validity in result.validities.items())
    who = _everyone(result, "SIMULATED" * result.facts.simulated)
    coding = ("Coding", f"The choice {result.facts.first!r} means the first option.")
    yield facts_table(
        [
            ("Task", f"Name the strategy of {who}, from {result.facts.trials:,} trials."),
            ("Cues", f"{cues}, with these validities."),
            *([] if result.facts.first == "first" else [coding]),
            *reading_facts(result.facts),
        ]
    )
