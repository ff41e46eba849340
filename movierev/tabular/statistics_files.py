"""The data files of R, SPSS and Stata. Each library is imported only for its own files."""

import io
import warnings
from dataclasses import replace
from typing import Any, Literal

import pandas as pd

from movierev import limits
from movierev.errors import MovierevError
from movierev.limits import require_at_most
from movierev.tabular.sheets import Sheet, frame_sheet

R_WORKSPACE = (b"RDX2\n", b"RDX3\n", b"RDA2\nA\n", b"RDA3\nA\n")
R_OBJECT = (b"X\n\0\0\0", b"A\n2\n", b"A\n3\n")
SPSS = (b"$FL2", b"$FL3")
# Before Stata 13, a file starts with its format's number and its byte order.
STATA = (b"<stata_dta>", *(bytes([it, order, 1, 0]) for it in (113, 114, 115) for order in (1, 2)))


def read_r(content: bytes) -> Sheet:
    """The one data frame in an .RData or .rds file."""
    import rdata

    is_workspace = content.startswith(R_WORKSPACE)
    classes = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "Date": lambda days, _: pd.to_datetime(days, unit="D").strftime("%Y-%m-%d"),
        "POSIXct": lambda seconds, _: pd.to_datetime(seconds, unit="s"),
    }
    try:
        # It warns of each class that it reads as a plainer one, such as a tibble.
        with warnings.catch_warnings(action="ignore"):
            parsed = rdata.parser.parse_data(content, extension=".rda" if is_workspace else ".rds")
            saved = rdata.conversion.convert(parsed, classes, default_encoding="utf-8")
    except Exception as error:  # it has no error class of its own
        raise MovierevError(
            f"The R file is damaged, or holds more than plain tables ({error}). Save the table "
            "with write.csv()."
        ) from error
    objects = saved if isinstance(saved, dict) else {"": saved}
    frames = {str(name): it for name, it in objects.items() if isinstance(it, pd.DataFrame)}
    if len(frames) != 1:
        held = f"several data frames ({', '.join(frames)})" if frames else "no data frame"
        raise MovierevError(f"It holds {held}. Save the one you want with saveRDS().")
    [frame] = frames.values()
    _require_within_limits(*frame.shape)
    if not all(str(name).isdigit() for name in frame.index):
        frame = frame.reset_index(names="")  # row names, as write.csv() saves them
    return frame_sheet(frame)


def read_labelled(content: bytes, program: Literal["SPSS", "Stata"]) -> Sheet:
    """A variable whose values all have labels is read as those labels, and keeps its numbers."""
    import pyreadstat

    read = {"SPSS": pyreadstat.read_sav, "Stata": pyreadstat.read_dta}[program]
    try:
        _, about = read(io.BytesIO(content), metadataonly=True)
        _require_within_limits(about.number_rows or 0, about.number_columns or 0)
        frame, _ = read(io.BytesIO(content), row_limit=limits.TABLE_ROWS + 1)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise MovierevError(f"The {program} file is damaged or cut short ({error}).") from error
    _require_within_limits(*frame.shape)
    codes = {}
    for place, name in enumerate(frame.columns):
        labels: dict[Any, str] = about.variable_value_labels.get(name, {})
        values = frame[name].dropna().unique()
        # Stata's whole numbers come as objects where one is missing.
        is_numbered = not any(isinstance(value, str) for value in values[:1])
        found = {labels.get(value, "").strip(): value for value in values}
        if is_numbered and "" not in found and len(found) == len(values):
            frame[name] = frame[name].map({code: label for label, code in found.items()})
            codes[place] = found
    return replace(frame_sheet(frame), codes=codes)


def _require_within_limits(rows: int, columns: int) -> None:
    require_at_most(rows, limits.TABLE_ROWS, "rows")
    require_at_most(rows * columns, limits.TABLE_CELLS, "cells")
