"""The scales on which a study places its models, from least flexible (0) to most (1)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from movierev.errors import MovierevError
from movierev.flexibility.recovery import Recovery
from movierev.models import PAPER_TABLE_1
from movierev.stats.tradeoff import Scale


@dataclass(frozen=True)
class Flexibility:
    """The scales by name, the one asked for first, and the simulation if one was used."""

    scales: dict[str, Scale] = field(default_factory=dict)
    recovery: Recovery | None = None


def measured_scales(recovery: Recovery) -> Flexibility:
    """Measured ranks and, where it has enough of the models, the paper's."""
    ranks = recovery.table.set_index("model")["rank_score"]
    scales = {"measured": Scale(ranks, recovery.rank_replicates)}
    if len(published := [name for name in ranks.index if name in PAPER_TABLE_1]) >= 4:
        scales |= paper_scale(published).scales
    return Flexibility(scales, recovery)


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
