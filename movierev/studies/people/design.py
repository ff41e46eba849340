"""Stimuli for a new Experiment 1, simulated choosers, and the choice of scales from a pilot."""

import logging
import warnings
from collections.abc import Iterable
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from movierev.errors import MovierevError, require_between, require_seed
from movierev.flexibility.recovery import correlated_normal
from movierev.models import Model, predict_choices, resolve_models
from movierev.models.base import Floats
from movierev.names import split_names
from movierev.seeds import random_stream
from movierev.studies.flexibility import Models
from movierev.studies.people.readers.choice_table import SIMULATED_BY
from movierev.tabular.columns import TableLike, measured_columns, measurements, read_user_table
from movierev.tabular.grid import Grid, plain_name

SCALES = ("Design", "Calories", "Crunchiness", "Richness of taste")
CORRELATIONS = (0, 0.2, 0.4, 0.6, 0.8)
PAIRS_BY_DAY = (50, 20, 20, 20, 20, 20)

_MEAN, _SD, _TOP = 5, 2.5, 10
_FACTORS, _CANDIDATES, _SLIGHTLY = 4, 5, 0.5
_RATED_THINGS = ("bar", "item", "product", "stimulus", "rater", "respondent", "person")

log = logging.getLogger(__name__)


def design(
    participants: int = 15,
    *,
    scales: str | Iterable[str] | None = None,
    pilot: TableLike | None = None,
    simulate: Models = None,
    noise: float = 0.1,
    seed: int = 0,
) -> pd.DataFrame:
    """Each participant's pairs, one row a trial, with an empty `choice` to fill in as A or B.

    Args:
        scales: The attributes' names; by default the paper's four.
        pilot: Ratings from which `pick_scales` takes four, among `scales` if those are given.
        simulate: Models that fill in the choices, taking the participants in turn.
        noise: The chance that a simulated choice is reversed.
    """
    require_between("--participants", participants, 1, 10_000)
    require_between("--noise", noise, 0, 0.5)
    require_seed(seed)
    names = list(SCALES if scales is None else split_names(scales))
    if pilot is not None:
        names = list(pick_scales(pilot, None if scales is None else names)["scale"])
    if not 2 <= len(set(map(plain_name, names)) - {""}) == len(names) <= 20:
        raise MovierevError("--scales needs 2 to 20 different names, separated by commas.")
    choosers = () if simulate is None else resolve_models(simulate)

    count, days = sum(PAIRS_BY_DAY), np.repeat(np.arange(len(PAIRS_BY_DAY)) + 1, PAIRS_BY_DAY)
    conditions, options, chosen = [], [], []
    for number in range(participants):
        # Each block of five has every condition once, so adding people changes nobody's pairs.
        block, place = divmod(number, len(CORRELATIONS))
        conditions.append(random_stream(seed, "conditions", block).permutation(CORRELATIONS)[place])
        options.append(
            _options(count, len(names), conditions[-1], random_stream(seed, "stimuli", number))
        )
        if choosers:
            rng = random_stream(seed, "chooser", number)
            chosen.append(
                _simulated(
                    choosers[number % len(choosers)], options[-1], conditions[-1], noise, rng
                )
            )
    table = pd.DataFrame(
        {
            "participant": np.repeat(np.arange(participants) + 1, count),
            "correlation": np.repeat(conditions, count),
            "day": np.tile(days, participants),
            "trial": np.tile(np.arange(count) + 1, participants),
        }
    )
    table[[f"{name}_{side}" for side in "AB" for name in names]] = np.vstack(
        [np.hstack(list(pair)) for pair in options]
    )
    if not choosers:
        return table.assign(choice=None)
    table[SIMULATED_BY] = [
        choosers[(number - 1) % len(choosers)].name for number in table["participant"]
    ]
    return table.assign(choice=np.where(np.concatenate(chosen), "A", "B"))


def _options(pairs: int, scales: int, correlation: float, rng: np.random.Generator) -> Floats:
    """Side x pair x scale. Squeezing into 0 to 10 keeps the correlation; rejecting would not."""
    shares = ndtr(correlated_normal(2 * pairs, scales, correlation, rng))
    low, high = ndtr(-_MEAN / _SD), ndtr((_TOP - _MEAN) / _SD)
    values = _MEAN + _SD * ndtri(low + shares * (high - low))
    return np.asarray(values.round(1).reshape(2, pairs, scales))


def _simulated(
    model: Model, options: Floats, correlation: float, noise: float, rng: np.random.Generator
) -> Floats:
    """The model first learns a taste: 100 other pairs, judged by random positive weights."""
    taste = rng.dirichlet(np.ones(options.shape[2]))
    earlier = np.subtract(*_options(100, options.shape[2], correlation, rng)).round(1)
    first = (
        predict_choices(model, earlier, earlier @ taste > 0, np.subtract(*options).round(1), rng)
        == 1
    )
    return np.asarray(first ^ (rng.random(len(first)) < noise))


def pick_scales(ratings: TableLike, among: str | Iterable[str] | None = None) -> pd.DataFrame:
    """One scale from each factor of an unrotated four-factor analysis of pilot ratings.

    `ratings` has a row for each rater and product, and a column for each scale, which `among` can
    name. From each factor's five highest loadings, it takes the set that loads most of those whose
    scales all correlate between 0 and 0.5, or failing that as many as possible.
    """
    from statsmodels.multivariate.factor import Factor

    grid = read_user_table(ratings).grid
    columns = _rated(grid) if among is None else map(grid.column_named, split_names(among))
    table = pd.DataFrame({column: measurements(grid, column) for column in columns}).dropna()
    table = table.loc[:, table.nunique() > 1]
    if table.shape[1] <= _FACTORS or len(table) <= table.shape[1]:
        raise MovierevError(
            f"A pilot needs more than {_FACTORS} scales and more complete rows than scales; this "
            f"has {table.shape[1]} and {len(table)}. Give a column a scale, and a row for each "
            "rater and product."
        )
    correlations = table.corr().to_numpy()
    try:
        with warnings.catch_warnings(action="ignore"):
            loadings = np.real(
                Factor(corr=correlations, n_factor=_FACTORS, method="pa").fit().loadings
            )
    except (ValueError, np.linalg.LinAlgError) as error:
        raise MovierevError(
            f"The factor analysis failed ({error}). Does one scale copy another?"
        ) from error
    if loadings.shape[1] < _FACTORS:
        raise MovierevError(
            f"The ratings hold only {loadings.shape[1]} factors, and {_FACTORS} are needed."
        )

    def merit(chosen: tuple[int, ...]) -> tuple[int, float]:
        slight = sum(0 < correlations[a, b] <= _SLIGHTLY for a, b in combinations(chosen, 2))
        return slight, float(np.abs(loadings[chosen, range(_FACTORS)]).sum())

    candidates = np.argsort(-np.abs(loadings), axis=0)[:_CANDIDATES].T.tolist()
    best = max(
        (chosen for chosen in product(*candidates) if len(set(chosen)) == _FACTORS), key=merit
    )
    explained = (loadings**2).mean(axis=0)
    between = [correlations[a, b] for a, b in combinations(best, 2)]
    log.info(
        "Four factors explain %.0f%% of the variance of %s in %d complete rows. Picked %s, which "
        "correlate from %.2f to %.2f.",
        100 * explained.sum(),
        ", ".join(table.columns),
        len(table),
        ", ".join(table.columns[list(best)]),
        min(between),
        max(between),
    )
    picked = {
        "scale": table.columns[list(best)],
        "loading": loadings[best, range(_FACTORS)],
        "variance": explained,
    }
    return pd.DataFrame(picked, index=pd.RangeIndex(1, _FACTORS + 1, name="factor"))


def _rated(grid: Grid) -> list[str]:
    """The ratings, without the columns that say who rated what or that describe them, like age."""

    def is_key(column: str) -> bool:
        counts = grid.cells[column].value_counts()
        named = plain_name(column) in _RATED_THINGS or column in passed_over
        return counts.median() > 1 and (named or counts.nunique() == 1)

    measured, passed_over = measured_columns(grid)
    for key in filter(is_key, grid.columns):
        varies = grid.cells.groupby(grid.cells[key].to_numpy()).nunique().max() > 1
        measured = [column for column in measured if varies[column]]
    return [column for column in measured if plain_name(column) not in _RATED_THINGS]
