"""The scales on which a study places its models, from least flexible (0) to most (1)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from movierev.errors import MovierevError
from movierev.flexibility.noise_fit import NoiseFit
from movierev.flexibility.recovery import Recovery, rank_scores
from movierev.models import PAPER_TABLE_1
from movierev.stats.tradeoff import Scale


@dataclass(frozen=True)
class Flexibility:
    """The scales by name, the one asked for first, and the simulation if one was used."""

    scales: dict[str, Scale] = field(default_factory=dict)
    recovery: Recovery | None = None


def measured_scales(recovery: Recovery) -> Flexibility:
    ranks = recovery.table.set_index("model")["rank_score"]
    return Flexibility(_and_papers("measured", Scale(ranks, recovery.rank_replicates)), recovery)


def noise_scales(noise: NoiseFit) -> Flexibility:
    ranks = rank_scores(noise.accuracy.to_frame().T).iloc[0]
    return Flexibility(_and_papers("noise", Scale(ranks, rank_scores(noise.replicates))))


def _and_papers(name: str, scale: Scale) -> dict[str, Scale]:
    """The paper's scale stands beside any other, where it has enough of the models."""
    published = [model for model in scale.scores.index if model in PAPER_TABLE_1]
    return {name: scale} | (paper_scale(published).scales if len(published) >= 4 else {})


def paper_scale(models: Sequence[str]) -> Flexibility:
    for name in models:
        if name not in PAPER_TABLE_1:
            raise MovierevError(f"The paper has no rank for {name}. Use --ranks measured.")
    ranks = {name: PAPER_TABLE_1[name].rank_score for name in models}
    return Flexibility({"paper": Scale(pd.Series(ranks, dtype=float))})


def raw_scale(recovery: Recovery) -> Scale:
    """Recovery accuracy itself, stretched to run from 0 to 1."""
    accuracy = recovery.table.set_index("model")["accuracy"]
    lowest, span = accuracy.min(), accuracy.max() - accuracy.min()
    return Scale((accuracy - lowest) / span, (recovery.replicates - lowest) / span)
