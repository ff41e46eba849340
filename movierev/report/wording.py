"""How numbers, lists and names are written, in sentences, tables and figures alike."""

import math
from collections.abc import Sequence

from movierev.escaping import printable

SCALES = {
    "measured": "measured ranks",
    "noise": "ranks of the fit to noise",
    "paper": "the paper's ranks",
}
MOST_DRAWS = "90% of draws"
"""The heading of the range from the draws' 5th to their 95th percentile."""

_VARIABLES = {"gross_domestic": "US gross", "gross_worldwide": "worldwide gross"}
_SPELLINGS = {
    word.lower(): word
    for word in ("Bayes", "Facebook", "GRNN", "IMDb", "LDA", "MARS", "SVM", "Wikipedia")
}


def number(value: float, spec: str = ".2f", missing: str = "") -> str:
    return missing if math.isnan(value) else format(value, f"z{spec}")


def span(low: float, high: float, spec: str = ".2f") -> str:
    return "" if math.isnan(low) else f"{low:z{spec}} to {high:z{spec}}"


def points_span(low: float, high: float, spec: str = ".1f") -> str:
    """An interval of shares, in percentage points."""
    return span(100 * low, 100 * high, spec)


def listed(names: Sequence[str], most: int | None = None) -> str:
    """a, b and c; or, with `most`, a, b and 5 more."""
    if most is not None and len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def people_counted(count: int, kind: str = "") -> str:
    """1 person, or 1,000 simulated people."""
    return " ".join(filter(None, [f"{count:,}", kind, "person" if count == 1 else "people"]))


def in_words(name: object) -> str:
    """imdb_score as "IMDb score"."""
    words = printable(str(name)).replace("_", " ").split(" ")
    return " ".join(_SPELLINGS.get(word, word) for word in words)


def label(name: object) -> str:
    """A name in words, short enough for an axis or a cell."""
    return _shortened(in_words(name))


def variable_name(name: object) -> str:
    """What every sentence and table calls a variable of the films, or a level of one."""
    return _VARIABLES.get(str(name)) or in_words(name).replace(":", ": ")


def model_name(name: object) -> str:
    """What every sentence, table and figure calls a model: its title."""
    from movierev.models import MODELS
    from movierev.models.base import default_title

    key = str(name)
    return _shortened(printable(MODELS[key].title if key in MODELS else default_title(key)))


def _shortened(text: str) -> str:
    return text if len(text) <= 32 else f"...{text[-29:]}"
