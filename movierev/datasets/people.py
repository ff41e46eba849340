"""Studies of people, each as a row for every trial that `choices` reads with no options."""

import io
import warnings

import numpy as np
import pandas as pd

_OPTIONS = ("first", "second")


def read_heck2017(content: bytes) -> pd.DataFrame:
    import rdata

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Missing constructor")  # a tibble is read as a data frame
        raw = rdata.read_rda(io.BytesIO(content))["heck2017_raw"].reset_index(drop=True)
    # The file has -1 where the other studies have 0.
    cues = {
        f"cue{cue}_{option}": (raw[f"{letter}{cue}"] > 0).astype(int)
        for cue in range(1, 5)
        for letter, option in zip("ab", _OPTIONS, strict=True)
    }
    return pd.DataFrame(
        {
            "participant": raw["vp"].astype(int),
            "trial": raw["trial"].astype(int),
            **cues,
            "choice": raw["choice"].map({"A": "first", "B": "second"}),
        }
    )


def read_matlab_study(content: bytes) -> pd.DataFrame:
    """One of Lee and Gluck's structs, whose `stimulus` is cue x option x person x trial.

    Cues that stayed closed keep their values: which were opened is itself part of the choice.
    """
    from scipy.io import loadmat

    variables = loadmat(io.BytesIO(content), simplify_cells=True)
    [study] = [value for name, value in variables.items() if not name.startswith("__")]
    person, trial = np.indices(study["decision"].shape).reshape(2, -1)
    table = pd.DataFrame({"participant": person + 1, "trial": trial + 1})
    if (condition := study.get("condition", study.get("Between_condition"))) is not None:
        table["condition"] = study["conditionNames"][condition[person] - 1]
    for cue, both in enumerate(study["stimulus"], start=1):
        for option, values in zip(_OPTIONS, both, strict=True):
            table[f"cue{cue}_{option}"] = values.ravel().astype(int)
    return table.assign(choice=pd.Series(study["decision"].ravel()).map({1: "first", 2: "second"}))


def read_binz2022(content: bytes) -> pd.DataFrame:
    """The file has only differences. Its `target`, the right answer, is no cue and is left out."""
    raw = pd.read_csv(io.BytesIO(content))
    return pd.DataFrame(
        {
            "participant": raw["participant"] + 1,
            "trial": raw.groupby("participant").cumcount() + 1,
            "task": raw["task"] + 1,
            **{f"cue{cue + 1}_difference": raw[f"x{cue}"] for cue in range(4)},
            "choice": raw["choice"].map({0: "first", 1: "second"}),
        }
    )
