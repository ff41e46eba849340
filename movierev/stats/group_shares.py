"""Which strategies a population uses, from each person's likelihoods.

This is the random-effects model selection of Stephan and others (2009), with the protected
exceedance probability of Rigoux and others (2014). The shares are uniform beforehand.
"""

import numpy as np
import pandas as pd
from scipy.special import digamma, gammaln, logsumexp, softmax

from movierev.models.base import Floats
from movierev.stats.scores import INTERVAL

_SAMPLES, _WARM_UP = 4000, 200


def group_shares(log_likelihoods: Floats, rng: np.random.Generator) -> pd.DataFrame:
    """From person x strategy to a row a strategy."""
    shares, strategies = _sampled_shares(log_likelihoods, rng), log_likelihoods.shape[1]
    exceedance = np.bincount(shares.argmax(axis=1), minlength=strategies) / len(shares)
    equal = chance_of_equal_shares(log_likelihoods)
    low, high = np.quantile(shares, INTERVAL, axis=0)
    return pd.DataFrame(
        {
            "share": shares.mean(axis=0),
            "low": low,
            "high": high,
            "protected_exceedance": (1 - equal) * exceedance + equal / strategies,
        }
    )


def _sampled_shares(log_likelihoods: Floats, rng: np.random.Generator) -> Floats:
    """By Gibbs sampling, as the variational answer is too sure where strategies are alike."""
    likelihoods = np.ascontiguousarray(softmax(log_likelihoods, axis=1).T)
    strategies, people = likelihoods.shape
    shares = [likelihoods.mean(axis=1)]
    for _ in range(_WARM_UP + _SAMPLES):
        running = np.tril(np.tile(shares[-1], (strategies, 1))) @ likelihoods
        used = (running < rng.random(people) * running[-1]).sum(axis=0)
        shares.append(rng.dirichlet(1 + np.bincount(used, minlength=strategies)))
    return np.array(shares[-_SAMPLES:])


def chance_of_equal_shares(log_likelihoods: Floats) -> float:
    """The Bayesian omnibus risk, from the variational bound on the evidence for unequal shares."""
    people, strategies = log_likelihoods.shape
    counts = np.ones(strategies)
    for _ in range(1000):
        weights = log_likelihoods + digamma(counts) - digamma(counts.sum())
        earlier, counts = counts, 1 + softmax(weights, axis=1).sum(axis=0)
        if np.abs(counts - earlier).max() < 1e-6:
            break
    log_shares = digamma(counts) - digamma(counts.sum())
    divergence = (
        gammaln(counts.sum())
        - gammaln(counts).sum()
        - gammaln(strategies)
        + (counts - 1) @ log_shares
    )
    unequal = logsumexp(log_likelihoods + log_shares, axis=1).sum() - divergence
    equal = logsumexp(log_likelihoods, axis=1).sum() - people * np.log(strategies)
    return float(softmax([equal, unequal])[0])
