"""Published data by name: where each set lies, whom to cite, and how to read it."""

import sys
from types import ModuleType
from typing import TYPE_CHECKING

from movierev.datasets.catalog import LISTED, listing

if TYPE_CHECKING:
    import pandas as pd


class _CallablePackage(ModuleType):
    """Python binds `movierev.datasets` to this package, so the package is the function too."""

    def __call__(self) -> "pd.DataFrame":
        """The published data sets, a row each. `load_dataset` gives one's data."""
        import pandas as pd

        return pd.DataFrame(listing(), columns=LISTED)


sys.modules[__name__].__class__ = _CallablePackage
