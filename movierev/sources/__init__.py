"""One module for each site or kind of file: bytes in, records out."""

from typing import TYPE_CHECKING

from movierev.callable_package import call_package_as

if TYPE_CHECKING:
    import pandas as pd


def sources(*names: str, check: bool = False) -> "pd.DataFrame":
    """The live sources, a row each, with what they give and need.

    Args:
        names: Only these sources.
        check: Ask each about one well-known film, and give `status` and `detail` instead. Nothing
            is stored. `search` spends one search of your quota.
    """
    import pandas as pd

    from movierev.sources.catalog import LISTED, listing
    from movierev.sources.live.check import CHECKED, checks

    if check:
        return pd.DataFrame(checks(names), columns=CHECKED)
    return pd.DataFrame(listing(names), columns=LISTED)


call_package_as(sources)
