"""The paper's three claims, each judged yes, no or unclear. docs/method.md gives the rules."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from movierev.stats.contrast import Contrast, direct_contrast
from movierev.stats.peak_and_plateau import Peak, Plateau, find_plateau, locate_peak
from movierev.stats.simpler_lead import SimplerLead, simpler_lead
from movierev.stats.tradeoff import Tradeoff

Verdict = Literal["yes", "no", "unclear"]

NEAR = 0.2
"""How far from the paper's peak an interval may reach. A wider one would hold it by default."""


@dataclass(frozen=True)
class Evidence:
    """What the three verdicts rest on. There is a `peak` after a decline, and else a `plateau`.

    `decline` is the direct contrast or, where the flexible end is highest, the same test at the
    paper's peak.
    """

    tradeoff: Tradeoff
    papers_peak: float
    lead: SimplerLead
    decline: Contrast
    peak: Peak | None
    plateau: Plateau | None

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return {
            "flexibility_helps": self.flexibility_helps,
            "simpler_model_wins": self.simpler_model_wins,
            "peak_replicates": self.peak_replicates,
        }

    @property
    def flexibility_helps(self) -> Verdict:
        _, low, high = self.tradeoff.intervals.T["r_cue_users"]
        return _verdict(yes=low > 0, no=high < 0)

    @property
    def simpler_model_wins(self) -> Verdict:
        return _verdict(yes=self.lead.low > 0, no=self.lead.highest <= 0)

    @property
    def peak_replicates(self) -> Verdict:
        if math.isnan(self.lead.low):
            return "unclear"
        if self.peak is None or self.decline.from_the_start:
            return "no"
        below, above = np.round(
            [self.papers_peak - self.peak.low, self.peak.high - self.papers_peak], 9
        )
        return _verdict(yes=0 <= below <= NEAR and 0 <= above <= NEAR, no=min(below, above) < 0)


def weigh_evidence(tradeoff: Tradeoff, papers_peak: float) -> Evidence:
    scores, ranks = tradeoff.scores, tradeoff.replicated_ranks
    accuracy = np.vstack([scores.mean, scores.replicates])
    decline = tradeoff.contrast or direct_contrast(
        scores.names, ranks, accuracy, np.full(len(accuracy), papers_peak)
    )
    assert decline is not None
    # The models that ignore the cues lie near chance wherever they rank, which is no shape.
    users = scores.uses_cues if scores.uses_cues.sum() >= 4 else np.full(len(scores.models), True)
    peak = plateau = None
    if tradeoff.shows_tradeoff:
        peak = locate_peak(ranks[:, users], accuracy[:, users], int(scores.trials.sum()))
    else:
        plateau = find_plateau(ranks[0, users], accuracy[0, users])
    lead = simpler_lead(scores.names, ranks[0], scores.mean, scores.replicates)
    return Evidence(tradeoff, papers_peak, lead, decline, peak, plateau)


def _verdict(yes: bool, no: bool) -> Verdict:
    return "yes" if yes else "no" if no else "unclear"
