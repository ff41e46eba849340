"""Does a simpler model beat each of the most flexible, allowing for having picked the best?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from movierev.models.base import Floats
from movierev.stats.contrast import split_by_flexibility
from movierev.stats.scores import INTERVAL


@dataclass(frozen=True)
class SimplerLead:
    """How far the best simpler `model` is ahead of `rival`, the best of the `most_flexible`.

    `low` and `high` bound a 95% interval that holds for all the simpler models at once, so `low`
    is above 0 only if the model beats each of the most flexible. Both are NaN without replicates.
    `highest` is the largest lead that any simpler model could have.
    """

    model: str
    rival: str
    most_flexible: list[str]
    difference: float
    low: float
    high: float
    highest: float


def simpler_lead(
    models: Sequence[str], rank_scores: Floats, accuracy: Floats, replicates: Floats
) -> SimplerLead:
    """Dunnett's many-to-one comparison against each flexible model, on the replicates."""
    top, simpler = (group[0] for group in split_by_flexibility(rank_scores[None]))
    leads = accuracy[simpler, None] - accuracy[top]
    margins = np.full(leads.shape, np.nan)
    if len(replicates):
        errors = replicates[:, simpler, None] - replicates[:, None, top] - leads
        spread = errors.std(axis=0)
        largest = (np.abs(errors) / np.maximum(spread, 1e-12)).max(axis=1)
        margins = spread * np.quantile(largest, INTERVAL[1] - INTERVAL[0], axis=0)
    lead, low, high = (
        table.min(axis=1).round(12) for table in (leads, leads - margins, leads + margins)
    )
    best = int(np.where(low > 0, lead + 2, lead).argmax())  # a sure winner before a lucky one
    return SimplerLead(
        models[simpler[best]],
        models[top[accuracy[top].argmax()]],
        [models[index] for index in top],
        float(lead[best]),
        float(low[best]),
        float(high[best]),
        float(high.max()),
    )
