"""The choice of a study's scales from pilot ratings."""

import logging
import warnings
from collections.abc import Iterable
from itertools import combinations, product

import numpy as np
import pandas as pd

from movierev.errors import MovierevError
from movierev.names import split_names
from movierev.tabular.columns import TableLike, measured_columns, measurements, read_user_table
from movierev.tabular.grid import Grid, plain_name

_FACTORS, _CANDIDATES, _SLIGHTLY = 4, 5, 0.5
_RATED_THINGS = ("bar", "item", "product", "stimulus", "rater", "respondent", "person")

log = logging.getLogger(__name__)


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
        counts = grid.column(column).value_counts()
        named = plain_name(column) in _RATED_THINGS or column in passed_over
        return counts.median() > 1 and (named or counts.nunique() == 1)

    measured, passed_over = measured_columns(grid)
    for key in filter(is_key, grid.columns):
        varies = grid.cells.groupby(grid.column(key).to_numpy()).nunique().max() > 1
        measured = [column for column in measured if varies[column]]
    return [column for column in measured if plain_name(column) not in _RATED_THINGS]
