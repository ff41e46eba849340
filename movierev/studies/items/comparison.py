"""The result of `compare`, and how it is put together."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass

import numpy as np
import pandas as pd

from movierev.flexibility.scales import Flexibility
from movierev.recording.context import RunContext
from movierev.stats.tradeoff import CHOICE_FORMS
from movierev.studies.accuracy import OwnTablesResult, model_table, tradeoffs_where_possible
from movierev.studies.items.advantage import Advantage, flexible_advantage
from movierev.studies.items.cross_validation import CELLS, score_environments
from movierev.studies.items.description import FEATURES, ItemCounts, describe
from movierev.studies.items.environments import ComparisonData, Environment, name_left_out
from movierev.studies.items.pooling import pooled_confusion, pooled_curves, pooled_scores
from movierev.studies.items.settings import ComparisonSettings
from movierev.tabular.columns import UserTable


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(OwnTablesResult):
    """The result of `compare`. A guess counts half, and each environment counts once.

    With many environments, `cues` and `learned` also say which one a row is of, `counts` are sums,
    and the keys of `passed_over` and `summary_rows` begin with its name.

    Attributes:
        by_environment: Each model's accuracy in each environment.
        environments: What each is like: its size, and how its cues go with the criterion.
        advantage: How far the flexible models lead the simple ones, and what that goes with. None
            where the models are all of one kind.
        left_out: The tables that could not be used, each with the cause.
        cues: Each cue's `direction`, its `validity` in that direction, its `discrimination` rate,
            and how many items lack it.
        confusion: By model, the test pairs answered rightly, by a guess, or wrongly, where the
            first item wins and where the second does. A model that draws has expected counts.
        learning_curves: Accuracy as training items x model; empty in sample, and NaN where a model
            cannot be fitted to so few.
        curve_environments: Those that have items enough for all of the curves' sizes.
        learned: What each heuristic learns from the whole table.
        counts: Items, pairs, ties and missing values.
        passed_over: The columns not taken for cues, each with the reason.
        summary_rows: The rows of a file that sum up others, and so are no items.
    """

    study = "compare"

    settings: ComparisonSettings
    by_environment: pd.DataFrame
    environments: pd.DataFrame
    advantage: Advantage | None
    left_out: dict[str, str]
    cues: pd.DataFrame
    confusion: pd.DataFrame
    learning_curves: pd.DataFrame
    curve_environments: list[str]
    learned: dict[str, pd.DataFrame]
    counts: ItemCounts
    passed_over: dict[str, str]
    summary_rows: list[str]

    @property
    def is_pooled(self) -> bool:
        return len(self.environments) > 1


def score_items(data: ComparisonData, context: RunContext, flexibility: Flexibility) -> Comparison:
    settings, models = data.settings, context.models
    scored, failed = score_environments(data.environments, settings, context)
    name_left_out(failed, any_remains=bool(scored))
    used = {one.environment.name: one.environment for one in scored}
    described = {name: describe(it, settings, models) for name, it in used.items()}
    names, by_model = (
        pd.Index(list(used), name="environment"),
        pd.Index(context.names, name="model"),
    )
    accuracy = pd.DataFrame([one.tallies.accuracy for one in scored], names, by_model)
    features = pd.DataFrame([it.features for it in described.values()], names, FEATURES)
    own_curves = {one.environment.name: one.curves for one in scored}
    curves, curve_environments = pooled_curves(scored)
    scores = pooled_scores(scored, models, settings)
    advantage = flexible_advantage(
        accuracy, features, own_curves, list(curves.index), scores, flexibility
    )
    looked_up = np.sort([one.tallies.cues_looked_up for one in scored], axis=0).mean(axis=0)
    features.insert(0, "criterion", [it.items.criterion.name for it in used.values()])
    features["advantage"] = advantage.by_environment if advantage else np.nan
    prefixes = {name: f"{name}: " if len(used) > 1 else "" for name in used}
    return Comparison(
        settings=settings,
        sources=_sources(used),
        accuracy=model_table(scores, flexibility)
        .drop(columns="best_in_draws")
        .assign(cues_looked_up=looked_up),
        tradeoffs=tradeoffs_where_possible(scores, flexibility, CHOICE_FORMS),
        recovery=flexibility.recovery,
        by_environment=pd.Series(accuracy.stack(), name="accuracy").reset_index(),
        environments=features.reset_index(),
        advantage=advantage,
        left_out=data.left_out | failed,
        cues=_stacked({name: it.cues for name, it in described.items()}).reset_index(drop=True),
        confusion=pd.DataFrame(pooled_confusion(scored), by_model, CELLS),
        learning_curves=curves,
        curve_environments=curve_environments,
        learned={
            model.name: _stacked({name: it.learned[model.name] for name, it in described.items()})
            for model in models
            if model.explains
        },
        counts=ItemCounts(*np.sum([astuple(it.counts) for it in described.values()], 0).tolist()),
        passed_over={
            prefixes[name] + column: why
            for name, it in used.items()
            for column, why in it.items.passed_over.items()
        },
        summary_rows=[prefixes[name] + row for name, it in used.items() for row in it.summary_rows],
    )


def _stacked(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    if len(tables) == 1:
        return next(iter(tables.values()))
    return pd.concat(tables, names=["environment"]).reset_index("environment")


def _sources(used: Mapping[str, Environment]) -> list[UserTable]:
    """A published data set is one source, however many environments it holds."""
    return list({it.source.path or (name,): it.source for name, it in used.items()}.values())
