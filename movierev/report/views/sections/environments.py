"""Many environments: what each is like, and where the flexible models gain."""

import math
from collections.abc import Iterator, Mapping

import pandas as pd

from movierev.report.charts.advantage import advantage_by_feature, advantage_by_size
from movierev.report.document import Block, Chart, Level, Paragraph, Table, section
from movierev.report.views.sections.tables import without_empty_columns
from movierev.report.wording import listed, model_name, number, points_span, span
from movierev.stats.over_environments import FEWEST_FOR_A_TREND
from movierev.studies.items.advantage import Advantage
from movierev.studies.items.comparison import Comparison

_FEATURES = {
    "items": "Items",
    "cues": "Cues",
    "linear_predictability": "Linear predictability",
    "redundancy": "Redundancy",
    "validity_spread": "Spread of validities",
}
_IN_A_SENTENCE = {
    "items": "the number of items",
    "cues": "the number of cues",
    "linear_predictability": "linear predictability",
    "redundancy": "the cues' redundancy",
    "validity_spread": "the spread of validities",
}


def advantage_finding(result: Comparison) -> list[str]:
    """A trend is claimed only where its interval leaves out 0."""
    if not result.is_pooled or (advantage := result.advantage) is None:
        return []
    groups = (
        "The more flexible half of the models that use the cues {} the simpler half"
        if result.settings.ranks != "none"
        else "The statistical models {} the heuristics"
    )
    leads = advantage.overall["estimate"] >= 0
    verb = ("lead" if leads else "trail") + ("s" if result.settings.ranks != "none" else "")
    size = _points(advantage.overall, 1 if leads else -1)
    return [f"{groups.format(verb)} by {size}.", *_trends(advantage)]


def _trends(advantage: Advantage) -> Iterator[str]:
    known = advantage.by_feature.dropna().set_index("feature")
    clear = known[(known["low"] > 0) | (known["high"] < 0)]
    trends = [
        f"{'grows' if r > 0 else 'shrinks'} with {_IN_A_SENTENCE[str(name)]} (r = {r:.2f})"
        for name, r in clear["r"].items()
    ]
    if trends:
        yield f"Across environments, the flexible models' advantage {listed(trends)}."
    elif len(known):
        yield "No feature of the environments clearly goes with the flexible models' advantage."
    if not math.isnan(advantage.per_doubling["low"]):
        grows = advantage.per_doubling["estimate"] >= 0
        yield (
            f"With twice the training items, the advantage {'grows' if grows else 'shrinks'} by "
            f"{_points(advantage.per_doubling, 1 if grows else -1)}."
        )


def _points(mean: Mapping[str, float], sign: int = 1) -> str:
    low, high = sorted(100 * sign * mean[end] for end in ("low", "high"))
    return f"{100 * sign * mean['estimate']:z.1f} points (95% interval {low:z.1f} to {high:z.1f})"


@section("The environments", Level.DETAILS)
def environments_section(result: Comparison) -> Iterator[Block]:
    table = result.environments.set_index("environment")
    accuracy = result.by_environment.pivot(index="environment", columns="model", values="accuracy")
    accuracy = accuracy.loc[table.index, result.accuracy["model"]]
    cells = {
        "Criterion": table["criterion"] if table["criterion"].nunique() > 1 else "",
        "Items": table["items"].map("{:,}".format),
        "Cues": table["cues"].map(str),
        "Predictability": table["linear_predictability"].map(number),
        "Redundancy": table["redundancy"].map(number),
        "Spread": table["validity_spread"].map(number),
        "Advantage": (100 * table["advantage"]).map(number, spec=".1f"),
    }
    yield Table(
        "environments",
        _by_environment(pd.DataFrame(cells)),
        "Predictability is the adjusted R² of a linear regression on all items, redundancy the "
        "mean absolute correlation between two cues, and spread the standard deviation of the "
        "cues' validities. The advantage is that of the flexible models, in points.",
    )
    if result.is_pooled:
        best = {
            "Best model": accuracy.idxmax(axis=1).map(model_name),
            "Accuracy": accuracy.max(axis=1).map("{:.1%}".format),
        }
        yield Table(
            "best_by_environment",
            _by_environment(pd.DataFrame(best)),
            "The best of many models in one environment may owe its place to luck.",
            text_columns=2,
        )
        yield Table(
            "accuracy_by_environment",
            _by_environment(accuracy.map("{:.1%}".format).rename(columns=model_name)),
            "Each model's accuracy in each environment.",
            level=Level.PAGE,
        )


def _by_environment(cells: pd.DataFrame) -> pd.DataFrame:
    shown = without_empty_columns(cells).rename_axis(index="Environment", columns=None)
    return shown.reset_index(allow_duplicates=True)


@section("Where flexibility pays", Level.DETAILS)
def advantage_section(result: Comparison) -> Iterator[Block]:
    if not result.is_pooled or (advantage := result.advantage) is None:
        return
    flexible, simple = (
        listed(list(map(model_name, group))) for group in (advantage.flexible, advantage.simple)
    )
    yield Paragraph(f"The advantage is the mean accuracy of {flexible}, less that of {simple}.")
    trends = advantage.by_feature.dropna()
    if len(trends):
        labels = {feature: _FEATURES[feature] for feature in trends["feature"]}
        caption = "A dot is an environment. The table of environments has their numbers."
        yield Chart("advantage", advantage_by_feature(result.environments, labels), caption)
        cells = {
            "Feature": trends["feature"].map(_FEATURES),
            "r": trends["r"].map(number),
            "95% interval": list(map(span, trends["low"], trends["high"])),
            "Environments": trends["environments"].map(str),
        }
        yield Table(
            "advantage_by_feature",
            pd.DataFrame(cells),
            "Spearman's correlation of each feature with the advantage. The intervals allow for "
            "looking at five features. Features go together, so none is shown to be a cause.",
        )
    elif len(result.environments) < FEWEST_FOR_A_TREND:
        yield Paragraph(f"It takes {FEWEST_FOR_A_TREND} environments to tell what it goes with.")
    if len(sizes := advantage.by_size) > 1:
        caption = (
            f"The advantage by training size, in the {sizes['environments'].iloc[0]} environments "
            "that have items enough for every size, with 95% intervals."
        )
        yield Chart("advantage_by_size", advantage_by_size(sizes), caption)
        cells = {
            "Training items": sizes["train_items"].map("{:,}".format),
            "Advantage": (100 * sizes["estimate"]).map(number, spec=".1f"),
            "95% interval": list(map(points_span, sizes["low"], sizes["high"])),
        }
        yield Table(
            "advantage_by_size", pd.DataFrame(cells), "The advantage by training size, in points."
        )
