"""How `compare` and `choices` grow with their input."""

from pathlib import Path

import numpy as np
import pandas as pd
from timing import MOVIEREV, python, show, timed

import movierev


def growth(folder: Path) -> None:
    home = {"MOVIEREV_HOME": str(folder)}
    timed(*MOVIEREV, "flexibility", environment=home)
    page = ("--out", folder / "page.html")
    rng = np.random.default_rng(0)
    for count in (100, 1_000, 10_000):
        items = pd.DataFrame(rng.lognormal(size=(count, 6)), columns=list("abcdef"))
        items["size"] = np.log(items) @ rng.normal(size=6) + rng.normal(size=count)
        items.to_csv(file := folder / "items.csv", index=False)
        command = (*MOVIEREV, "compare", file, "--criterion", "size")
        show(f"compare, {count:,} items", timed(*command, environment=home))
    show("  with its report", timed(*command, *page, environment=home))
    show(
        "  compare()",
        timed(*python(f"import movierev; movierev.compare('{file}', 'size')"), environment=home),
    )
    show("  --in-sample (100,000 pairs)", timed(*command, "--in-sample", environment=home))
    for count in (10, 100, 1_000):
        people = movierev.design(count, simulate="take_the_best,tallying,logistic", seed=count)
        people.to_csv(file := folder / "people.csv", index=False)
        command = (*MOVIEREV, "choices", file)
        show(f"choices, {count:,} people", timed(*command, environment=home))
    show("  with its report", timed(*command, *page, environment=home))
    show(
        "  choices()",
        timed(*python(f"import movierev; movierev.choices('{file}')"), environment=home),
    )
