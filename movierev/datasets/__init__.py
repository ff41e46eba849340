"""Published data by name: where each set lies, whom to cite, and how to read it."""

from typing import TYPE_CHECKING

from movierev.callable_package import call_package_as
from movierev.datasets.catalog import LISTED, listing

if TYPE_CHECKING:
    import pandas as pd


def datasets() -> "pd.DataFrame":
    """The published data sets, a row each. `load_dataset` gives one's data."""
    import pandas as pd

    return pd.DataFrame(listing(), columns=LISTED)


call_package_as(datasets)
