"""Years and dates as users type and read them: 2001-2010, 2001,2005-2007, or 2011-07."""

import re
from calendar import monthrange
from collections.abc import Iterable
from datetime import UTC, date, datetime
from itertools import groupby

from movierev.errors import MovierevError

Years = str | int | Iterable[int]

EARLIEST, LATEST = 1870, 2100


def parse_years(years: Years) -> tuple[int, ...]:
    """The distinct years meant, in order."""
    if isinstance(years, str):
        found = {year for part in years.split(",") if part.strip() for year in _span(part.strip())}
    else:
        found = {int(year) for year in (years if isinstance(years, Iterable) else [years])}
    if not found or min(found) < EARLIEST or max(found) > LATEST:
        raise MovierevError(
            f"Cannot use {years!r} as years. Give years from {EARLIEST} to {LATEST}, as 2001-2010."
        )
    return tuple(sorted(found))


def _span(text: str) -> range:
    match = re.fullmatch(r"(\d{4})(?:\s*(?:-|\u2013|\.\.|:)\s*(\d{4}))?", text)
    if not match or int(match[2] or match[1]) < int(match[1]):
        raise MovierevError(f"Cannot read {text!r} as years. Write 2001-2010, or 2001,2005.")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def format_years(years: Iterable[int]) -> str:
    """The shortest text that `parse_years` reads back."""
    numbered = enumerate(sorted(set(years)))
    runs = [[year for _, year in run] for _, run in groupby(numbered, lambda n: n[1] - n[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def end_of(period: str | date) -> datetime:
    """The last second of a year, month or day, in UTC."""
    if isinstance(period, datetime):
        return period.astimezone(UTC).replace(tzinfo=None) if period.tzinfo else period
    match = re.fullmatch(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?", str(period).strip())
    try:
        if not match:
            return end_of(datetime.fromisoformat(str(period)))
        year, month = int(match[1]), int(match[2] or 12)
        return datetime(year, month, int(match[3] or monthrange(year, month)[1]), 23, 59, 59)
    except ValueError:
        raise MovierevError(
            f"Cannot read {period!r} as a date. Write 2011, 2011-07 or 2011-07-31."
        ) from None
