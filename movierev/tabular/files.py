"""The one place where users' files are read."""

from pathlib import Path

from movierev.errors import MovierevError
from movierev.limits import require_at_most

TABLE_SUFFIXES = (
    ".csv",
    ".tsv",
    ".xlsx",
    ".xls",
    ".ods",
    ".parquet",
    ".json",
    ".jsonl",
    ".gz",
    ".rdata",
    ".rda",
    ".rds",
    ".sav",
    ".dta",
)


def read_limited(path: Path, limit: int) -> bytes:
    """A file's bytes. A pipe has no size to check beforehand, so the read is bounded too."""
    try:
        require_at_most(path.stat().st_size, limit, "bytes")
        with path.open("rb") as file:
            content = file.read(path.stat().st_size + 1 if path.is_file() else limit + 1)
    except OSError as error:
        raise MovierevError(f"{error.strerror}.") from error
    require_at_most(len(content), limit, "bytes")
    return content
