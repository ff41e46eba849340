"""A data set's name in, tidy tables out."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from movierev.datasets.catalog import DATASETS
from movierev.datasets.environments import read_environments
from movierev.datasets.films import read_imdb2011, read_imdb5000
from movierev.datasets.people import read_binz2022, read_heck2017, read_matlab_study
from movierev.errors import unknown_name

_READERS: dict[str, Callable[[bytes], pd.DataFrame | dict[str, pd.DataFrame]]] = {
    "imdb2011": read_imdb2011,
    "imdb5000": read_imdb5000,
    "czerlinski1999": partial(read_environments, suffix="_bin"),
    "czerlinski1999-real": partial(read_environments, suffix=""),
    "heck2017": read_heck2017,
    "hilbig2014": read_matlab_study,
    "rieskamp2006": read_matlab_study,
    "newell2003": read_matlab_study,
    "walsh2016": read_matlab_study,
    "binz2022": read_binz2022,
}


def load_dataset(name: str) -> Any:
    """A published data set as a DataFrame, or its environments as a dict of them by name.

    The first use downloads it. A study of people has its cues' validities, where it states them,
    in `attrs["validities"]`.

    Args:
        name: One of those in `datasets()`.
    """
    from movierev.datasets.download import file_content

    if (dataset := DATASETS.get(str(name).lower())) is None:
        raise unknown_name("data set", str(name), DATASETS)
    data = _READERS[dataset.name](file_content(dataset))
    if dataset.validities and isinstance(data, pd.DataFrame):
        data.attrs["validities"] = dataset.validity_by_cue
    return data
