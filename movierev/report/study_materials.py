"""Write a design's stimuli as a table, and as the page on which participants choose."""

import hashlib
import os
import re
from itertools import groupby, permutations
from pathlib import Path

import numpy as np
import pandas as pd

from movierev.errors import MovierevError
from movierev.escaping import shield
from movierev.report.destination import Location
from movierev.report.file_marks import marked, study_page_kind
from movierev.report.render.html import from_template
from movierev.report.saving import Target, save
from movierev.report.study_wording import Ends, Text, Wording, read_wording
from movierev.seeds import random_stream

_RECORDED = ("left", "rt_ms", "study")
_WORDING_GIVEN = re.compile(rb'<meta name="wording" content="([a-z ]*)">')


def write_stimuli(stimuli: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write what `design` gave as CSV. A file that may have been filled in is never replaced."""
    write_materials(stimuli, out=path)


def write_experiment(
    stimuli: pd.DataFrame,
    path: str | os.PathLike[str],
    *,
    product: str | None = None,
    ends: Ends = None,
    instructions: Text = None,
    consent: Text = None,
) -> None:
    """Write one self-contained page on which a participant makes a day's choices and saves them.

    It replaces only a page of the same study, with as many participants or fewer.

    Args:
        stimuli: What `design` gave.
        path: The page's file.
        product: What people choose between, in the singular. Another product is another study.
        ends: What 0 and 10 mean: "poor,excellent" for all scales, "Price=cheap,dear" for one, a
            list of such, or a mapping such as {"Price": ("cheap", "dear")}.
        instructions: A text, or its file, in place of the page's opening sentences.
        consent: A text, or its file, to which people must agree before any pair is shown.
    """
    write_materials(
        stimuli, html=path, product=product, ends=ends, instructions=instructions, consent=consent
    )


def write_materials(
    stimuli: pd.DataFrame,
    out: Location = None,
    html: Location = None,
    *,
    product: str | None = None,
    ends: Ends = None,
    instructions: Text = None,
    consent: Text = None,
) -> None:
    """Write the table to `out` and the page to `html`, or neither if one of them is refused."""
    places = [Path(place).resolve() for place in (out, html) if place is not None]
    if any(one.is_relative_to(other) for one, other in permutations(places, 2)):
        raise MovierevError(f"--out and --html both name {out}. Change one.")
    files = {} if out is None else {Path(out): _checked_table(stimuli, Path(out))}
    if html is not None:
        wording = read_wording(_scales(stimuli), product, ends, instructions, consent)
        files[Path(html)] = _checked_page(stimuli, Path(html), wording)
    elif any((product, ends, instructions, consent)):
        raise MovierevError(
            "--product, --ends, --instructions and --consent are for the page. Add --html FILE."
        )
    save(files)


def _checked_table(stimuli: pd.DataFrame, path: Path) -> bytes:
    content, target = _csv(stimuli).encode(), Target(path, "csv", "--out")
    present = target.present_content()
    if path.suffix.lower() not in (".csv", ".txt", ""):
        raise MovierevError(f"--out writes CSV. Name the file {path.with_suffix('.csv')}.")
    # CSV has no place for a mark, but a file that the new one begins with has nothing to lose.
    if not content.startswith(present):
        raise target.refusal("may hold choices")
    return content


def _scales(stimuli: pd.DataFrame) -> list[str]:
    """The scales' names, if the page can show this table."""
    columns = list(stimuli.columns)
    scales = [column.removesuffix("_A") for column in columns if column.endswith("_A")]
    last = [*(f"{scale}_{option}" for option in "AB" for scale in scales), "choice"]
    laid_out = scales and columns[-len(last) :] == last and {"participant", "day"} <= set(columns)
    if "choice" in columns and stimuli["choice"].notna().any():
        raise MovierevError("The page is for people to fill in. Leave out --simulate.")
    if stimuli.empty or not laid_out or set(_RECORDED) & set(columns):
        raise MovierevError(
            "The page needs trials laid out as `design` gives them: participant, day, each "
            "scale's _A column, each scale's _B column and, last, choice. It adds "
            f"{', '.join(_RECORDED)} itself."
        )
    return scales


def _checked_page(stimuli: pd.DataFrame, path: Path, wording: Wording) -> bytes:
    header, *lines = _csv(stimuli).splitlines()
    checksums = _growing_checksums(header, lines, stimuli["participant"].tolist())
    of_product = f"-{_checksum(wording.product)}" if wording.product else ""
    kinds = [study_page_kind(checksum + of_product) for checksum in checksums]
    _require_nothing_lost(Target(path, "html", "--html", set(kinds)), wording)
    trials: dict[str, dict[str, list[str]]] = {}
    for participant, day, line in zip(stimuli["participant"], stimuli["day"], lines, strict=True):
        of_day = trials.setdefault(str(participant), {}).setdefault(str(day), [])
        of_day.append(line.removesuffix(","))
    study = {
        # The first person's pairs tell the seed and the scales, however many people follow. The
        # letter keeps a spreadsheet from reading the mark as a number.
        "mark": f"s{_checksum(checksums[0] + of_product)}",
        # Version 0.1.0 filed progress under these. It could name no product.
        "checksums": [] if wording.product else checksums,
        "header": ",".join([header, *_RECORDED]),
        "scales": list(wording.ends),
        "days": {
            participant: {day: _day(pairs) for day, pairs in days.items()}
            for participant, days in trials.items()
        },
    }
    page = from_template("study_page.html", study=study, wording=wording)
    return marked(page.encode(), "html", kinds[-1])


def _require_nothing_lost(target: Target, wording: Wording) -> None:
    """Someone who adds participants may forget the options with which they made the page."""
    found = _WORDING_GIVEN.search(target.present_content())
    before = found[1].decode().split() if found else []
    if forgotten := [f"--{name}" for name in before if name not in wording.given]:
        raise MovierevError(
            f"{target.path} was made with {' and '.join(forgotten)}, so nothing was written. Give "
            "that again, or give --html another name."
        )
    target.check()


def _day(trials: list[str]) -> dict[str, object]:
    """A day's pairs, and the option on the left in each: A for half of them.

    The sides follow from the pairs, and so from the seed that made those.
    """
    checksum = _checksum("\n".join(trials))
    rng = random_stream(0, "sides", checksum)
    # Which option gets the odd pair out is random too.
    left = rng.permutation(np.resize(rng.permutation(["A", "B"]), len(trials)))
    return {"trials": trials, "left": "".join(left), "checksum": checksum}


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _growing_checksums(header: str, lines: list[str], participants: list[int]) -> list[str]:
    """The checksum of the study's table with the first participant, the first two, and so on."""
    digest = hashlib.sha256(f"{header}\n".encode())
    checksums = []
    for _, rows in groupby(zip(participants, lines, strict=True), key=lambda row: row[0]):
        digest.update("".join(f"{line}\n" for _, line in rows).encode())
        checksums.append(digest.hexdigest()[:12])
    return checksums


def _csv(stimuli: pd.DataFrame) -> str:
    named = stimuli.rename(columns=lambda name: shield(" ".join(name.split())))
    text = named.to_csv(index=False, lineterminator="\n")
    # Excel needs the byte order mark to read accents, and other tools are happier without it.
    return text if text.isascii() else f"\ufeff{text}"
