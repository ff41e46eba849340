"""How sure an accuracy is that comes from many splits of the same items."""

import numpy as np

from movierev.models.base import Floats


def covariance_of_mean(accuracy: Floats, test_over_train: float, gaps: Floats) -> Floats:
    """Of the models' mean accuracy, allowing for which items the table happens to hold.

    `accuracy` is split x model. Splits share their items, so Nadeau and Bengio's correction adds
    the ratio of test items to training items. With few training items that ratio is far too large,
    since the splits then differ by their training alone. There the training's share is the inverse
    ratio, and the test items' luck is read from the `gaps` between two halves of each test.
    """
    count, spread = len(accuracy), np.atleast_2d(np.cov(accuracy, rowvar=False))
    gaps = gaps[~np.isnan(gaps).any(axis=1)]
    covariance = (1 / count + test_over_train) * spread
    if test_over_train > 1 and len(gaps) > 1:
        covariance = (1 / count + 1 / test_over_train) * spread + gaps.T @ gaps / (4 * len(gaps))
    # This gives the normal the variance of a t distribution.
    return np.asarray(covariance * (count - 1) / (count - 3))
