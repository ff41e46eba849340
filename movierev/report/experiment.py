"""Write a design's stimuli as a table, and as the page on which participants choose."""

import hashlib
import os
from pathlib import Path

import pandas as pd

from movierev.errors import MovierevError
from movierev.escaping import shield
from movierev.report.export import from_template, require_page_place, require_place, write_file


def write_stimuli(stimuli: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write what `design` gave as CSV. A file that may have been filled in is never replaced."""
    content, target = _csv(stimuli).encode(), Path(path)
    require_place(target, "--out")
    if target.suffix.lower() not in (".csv", ".txt", ""):
        raise MovierevError(f"--out writes CSV. Name the file {target.with_suffix('.csv')}.")
    if target.exists() and target.read_bytes() != content:
        raise MovierevError(f"{path} exists and may hold choices. Name another file, or delete it.")
    write_file(target, content)


def write_experiment(stimuli: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write one self-contained page on which a participant makes a day's choices and saves them."""
    if stimuli["choice"].notna().any():
        raise MovierevError("The page is for people to fill in. Leave out --simulate.")
    require_page_place(Path(path), "--html")
    text = _csv(stimuli)
    header, *lines = text.splitlines()
    trials: dict[int, dict[int, list[str]]] = {}
    for participant, day, line in zip(stimuli["participant"], stimuli["day"], lines, strict=True):
        trials.setdefault(participant, {}).setdefault(day, []).append(line.removesuffix(","))
    study = {
        "id": hashlib.sha256(text.encode()).hexdigest()[:12],
        "header": header,
        "scales": [
            column.removesuffix("_A") for column in stimuli.columns if column.endswith("_A")
        ],
        "trials": trials,
    }
    write_file(Path(path), from_template("experiment.html", study=study).encode())


def _csv(stimuli: pd.DataFrame) -> str:
    named = stimuli.rename(columns=lambda name: shield(" ".join(name.split())))
    text = named.to_csv(index=False, lineterminator="\n")
    # Excel needs the byte order mark to read accents, and other tools are happier without it.
    return text if text.isascii() else f"\ufeff{text}"
