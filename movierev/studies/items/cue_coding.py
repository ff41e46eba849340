"""How the cues are coded before any model sees them. Only the training items have a say."""

from dataclasses import replace

import numpy as np

from movierev.models.base import Floats
from movierev.pairing import Pairs


def cue_signs(train: Pairs) -> Floats:
    """What to multiply each cue by, so that more of it wins the most training pairs.

    Negating a cue negates its sign in every case, so the models see the very same numbers: an even
    vote goes to the first pair that the cue tells apart, and a cue that tells none apart gets 0.
    """
    votes, outcomes = np.sign(train.differences), 2.0 * train.first_wins - 1
    lead = outcomes @ votes
    for cue in (lead == 0).nonzero()[0]:
        first = (votes[:, cue] != 0).argmax()
        lead[cue] = votes[first, cue] * outcomes[first]
    return np.asarray(np.sign(lead))


def turned(train: Pairs, test: Pairs) -> tuple[Pairs, Pairs]:
    """Both with every cue pointing the same way."""
    signs = cue_signs(train)
    # Adding zero makes -0.0 the same as 0.0.
    return replace(train, cues=train.cues * signs + 0.0), replace(
        test, cues=test.cues * signs + 0.0
    )


def split_at_medians(train: Pairs, test: Pairs) -> tuple[Pairs, Pairs]:
    """Both with each cue as 1 above the training items' median, and 0 below.

    Values at the median join the smaller side, so a binary cue stays as it is. Between equal sides
    they join the losing one, since always joining the lower would depend on the cue's sign.
    """
    signs = cue_signs(train)
    ascending = np.sort(train.cues, axis=0)  # NaN comes last
    known, cues = (~np.isnan(ascending)).sum(axis=0), np.arange(len(signs))
    medians = ascending[(known - 1) // 2, cues] / 2 + ascending[known // 2, cues] / 2
    surplus_below = (ascending < medians).sum(axis=0) - (ascending > medians).sum(axis=0)
    joins_upper = np.where(surplus_below == 0, signs < 0, surplus_below > 0)

    def binary(pairs: Pairs) -> Pairs:
        upper = np.where(pairs.cues == medians, joins_upper, pairs.cues > medians) & (signs != 0)
        return replace(pairs, cues=np.where(np.isnan(pairs.cues), np.nan, upper))

    return binary(train), binary(test)
