"""Write a design's stimuli as a table, and as the page on which participants choose."""

import hashlib
import os
from itertools import groupby
from pathlib import Path

import pandas as pd

from movierev.errors import MovierevError
from movierev.escaping import shield
from movierev.report.destination import Location
from movierev.report.marks import marked, study_page_kind
from movierev.report.render.html import from_template
from movierev.report.saving import Target, save


def write_stimuli(stimuli: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write what `design` gave as CSV. A file that may have been filled in is never replaced."""
    write_materials(stimuli, out=path)


def write_experiment(stimuli: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write one self-contained page on which a participant makes a day's choices and saves them.

    It replaces only a page of the same study, with as many participants or fewer.
    """
    write_materials(stimuli, html=path)


def write_materials(stimuli: pd.DataFrame, out: Location = None, html: Location = None) -> None:
    """Write the table to `out` and the page to `html`, or neither if one of them is refused."""
    if out is not None and html is not None and Path(out).resolve() == Path(html).resolve():
        raise MovierevError(f"--out and --html both name {out}. Change one.")
    wanted = ((out, _checked_table), (html, _checked_page))
    save({Path(path): make(stimuli, Path(path)) for path, make in wanted if path is not None})


def _checked_table(stimuli: pd.DataFrame, path: Path) -> bytes:
    content, target = _csv(stimuli).encode(), Target(path, "csv", "--out")
    present = target.present_content()
    if path.suffix.lower() not in (".csv", ".txt", ""):
        raise MovierevError(f"--out writes CSV. Name the file {path.with_suffix('.csv')}.")
    # CSV has no place for a mark, but a file that the new one begins with has nothing to lose.
    if not content.startswith(present):
        raise target.refusal("may hold choices")
    return content


def _checked_page(stimuli: pd.DataFrame, path: Path) -> bytes:
    if stimuli["choice"].notna().any():
        raise MovierevError("The page is for people to fill in. Leave out --simulate.")
    header, *lines = _csv(stimuli).splitlines()
    ids = _study_ids(header, lines, stimuli["participant"].tolist())
    Target(path, "html", "--html", set(map(study_page_kind, ids))).check()
    trials: dict[int, dict[int, list[str]]] = {}
    for participant, day, line in zip(stimuli["participant"], stimuli["day"], lines, strict=True):
        trials.setdefault(participant, {}).setdefault(day, []).append(line.removesuffix(","))
    study = {
        "id": ids[-1],
        "header": header,
        "scales": [
            column.removesuffix("_A") for column in stimuli.columns if column.endswith("_A")
        ],
        "trials": trials,
    }
    page = from_template("study_page.html", study=study)
    return marked(page.encode(), "html", study_page_kind(ids[-1]))


def _study_ids(header: str, lines: list[str], participants: list[int]) -> list[str]:
    """The checksum of the study's table with no participant, with the first, the first two..."""
    digest = hashlib.sha256(f"{header}\n".encode())
    ids = [digest.hexdigest()[:12]]
    for _, rows in groupby(zip(participants, lines, strict=True), key=lambda row: row[0]):
        digest.update("".join(f"{line}\n" for _, line in rows).encode())
        ids.append(digest.hexdigest()[:12])
    return ids


def _csv(stimuli: pd.DataFrame) -> str:
    named = stimuli.rename(columns=lambda name: shield(" ".join(name.split())))
    text = named.to_csv(index=False, lineterminator="\n")
    # Excel needs the byte order mark to read accents, and other tools are happier without it.
    return text if text.isascii() else f"\ufeff{text}"
