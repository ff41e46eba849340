"""The environments of Czerlinski, Gigerenzer and Goldstein (1999)."""

import io
from zipfile import ZipFile

import pandas as pd

# The archive holds others too, which are not in the first author's results.
_NAMES = (
    "animal_sleep car_accident charregg cities cloud_seeding dropout fat_boygirl fat_size fuel "
    "galapagos germanmen germanwomen homelessfull house_price land_rent o2_uptake oxidant "
    "pollut-mortal prof_salary sf_ozone"
)


def read_environments(content: bytes, suffix: str) -> dict[str, pd.DataFrame]:
    """Each environment that has a file with this suffix: `item`, `criterion`, `cue1` and so on."""
    with ZipFile(io.BytesIO(content)) as archive:
        return {
            name: _items(archive.read(file).decode("mac_roman"))
            for name in _NAMES.split()
            if (file := f"data/data_{name}{suffix}") in archive.namelist()
        }


def _items(text: str) -> pd.DataFrame:
    (_, _, cue_count), *rows = filter(None, map(str.split, text.splitlines()))
    cues = [f"cue{number}" for number in range(1, int(cue_count) + 1)]
    table = pd.DataFrame(rows, columns=["item", "rank", "criterion", "recognised", *cues])
    # The rank would give the criterion away, and every item counts as recognised.
    return table[["item"]].join(table[["criterion", *cues]].apply(pd.to_numeric))
