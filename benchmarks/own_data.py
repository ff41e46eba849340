"""How `compare`, `choices` and `strategies` grow with their input, as commands and as functions."""

import multiprocessing
import subprocess
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import MOVIEREV, python, show, timed

BOOK_MODELS = "take_the_best,unit_weights,linear_regression,minimalist"


def growth(folder: Path) -> None:
    # In a process of its own, since each timed one starts with its parent's peak memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as writer:
        writer.submit(_write_inputs, folder).result()
    home = {"MOVIEREV_HOME": str(folder)}
    timed(*MOVIEREV, "flexibility", environment=home)

    def command(work: str, study: str, *files: object, **options: object) -> None:
        flags = [
            f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
            for name, value in options.items()
        ]
        show(work, timed(*MOVIEREV, study, *files, *flags, environment=home))

    def both(work: str, study: str, file: object, **options: object) -> None:
        command(work, study, file, **options)
        call = f"import movierev; movierev.{study}({str(file)!r}, **{options!r})"
        show(f"  {study}()", timed(*python(call), environment=home))

    items, people = folder / "items10000.csv", folder / "people100.csv"
    command("compare, 1,000 items", "compare", folder / "items1000.csv")
    both("compare, 10,000 items", "compare", items)
    command("  with its report", "compare", items, out=folder / "items.html")
    command("  --in-sample (100,000 pairs)", "compare", items, in_sample=True)
    both("compare, two cues of 300,000 by 30", "compare", folder / "big.csv", cues="cue0,cue1")
    book = {"models": BOOK_MODELS, "ranks": "none"}
    command("compare, 20 environments, four models", "compare", folder / "tables20", **book)
    both("compare, 200 environments, four models", "compare", folder / "tables200", **book)
    if _can_load("czerlinski1999"):
        both(
            "compare czerlinski1999 --repeats 500", "compare", "czerlinski1999", repeats=500, **book
        )
    else:
        print("czerlinski1999 cannot be loaded, so it is not timed.")

    both("choices, 100 people", "choices", people)
    command("  with its report", "choices", people, out=folder / "people.html")
    command("  from 600 files", "choices", *sorted((folder / "days").iterdir()))
    command("choices, 1,000 people", "choices", folder / "people1000.csv")
    command("choices, 10,000 people", "choices", folder / "people10000.csv")
    known = {"validities": ".9,.8,.7,.6"}
    both("strategies, 1,000 people", "strategies", folder / "people1000.csv", **known)
    command("strategies, 10,000 people", "strategies", folder / "people10000.csv", **known)


def _can_load(dataset: str) -> bool:
    code = f"import movierev; movierev.load_dataset({dataset!r})"
    return subprocess.run(python(code), capture_output=True, check=False).returncode == 0


def _write_inputs(folder: Path) -> None:
    import duckdb
    import numpy as np
    import pandas as pd

    import movierev

    rng = np.random.default_rng(0)

    def items(count: int, cues: int) -> pd.DataFrame:
        table = pd.DataFrame(100 * rng.lognormal(size=(count, cues))).add_prefix("cue")
        table["criterion"] = np.log(table) @ rng.normal(size=cues) + rng.normal(size=count)
        return table.round(4)

    def save(table: pd.DataFrame, name: str) -> None:
        (folder / name).parent.mkdir(exist_ok=True)
        duckdb.from_df(table).write_csv(str(folder / name))

    for count in (1_000, 10_000):
        save(items(count, 6), f"items{count}.csv")
    save(items(300_000, 29), "big.csv")
    for count in (20, 200):
        for number in range(count):
            table = items(rng.integers(15, 150), rng.integers(3, 15))
            save(table, f"tables{count}/{number}.csv")

    people = movierev.design(1000, simulate="take_the_best,tallying,logistic")
    copies = [people.assign(participant=people["participant"] + 1000 * n) for n in range(10)]
    save(pd.concat(copies), "people10000.csv")
    save(people, "people1000.csv")
    save(few := people[people["participant"] <= 100], "people100.csv")
    for (participant, day), trials in few.groupby(["participant", "day"]):
        save(trials, f"days/{participant}_{day}.csv")
