"""IMDb's official dataset files. They run to millions of rows, so DuckDB reads them in place."""

import glob
import gzip
import hashlib
import logging
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import duckdb

from movierev import limits
from movierev.errors import MovierevError
from movierev.sources.details import detail_records
from movierev.sources.records import OTHER_TITLE, Extract, Film, Record
from movierev.tabular.decoding import decode

PARSER_VERSION = 2

_NEEDED = {
    "basics": {"tconst", "titleType", "primaryTitle", "originalTitle", "isAdult", "startYear"},
    "ratings": {"tconst", "averageRating", "numVotes"},
}
_DETAILS = ("runtimeMinutes", "genres")

# Nothing in these files is quoted, and some titles open with a quotation mark.
_SCAN = """read_csv(
    ${kind}, columns = ${kind}_columns, compression = ${kind}_compression, header = true,
    auto_detect = false, delim = '\t', quote = '', escape = '', nullstr = '\\N',
    store_rejects = true, rejects_limit = 1000,
    rejects_table = '{kind}_rejects', rejects_scan = '{kind}_scans'
)"""

_CANDIDATES = f"""
WITH films AS (
    SELECT tconst, primaryTitle, originalTitle, TRY_CAST(startYear AS INTEGER) AS year,
        {{details}}
    FROM {_SCAN.format(kind="basics")}
    WHERE titleType = 'movie' AND isAdult = '0'
        AND year IS NOT NULL AND ($years IS NULL OR list_contains($years::INTEGER[], year))
)
SELECT films.*, TRY_CAST(averageRating AS DOUBLE), TRY_CAST(numVotes AS BIGINT) AS votes
FROM films LEFT JOIN {_SCAN.format(kind="ratings")} USING (tconst)
QUALIFY row_number() OVER (PARTITION BY year ORDER BY votes DESC, tconst) <= $candidates
"""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DatasetFile:
    path: Path
    location: str
    sha256: str | None = None
    observed_at: datetime | None = None


def dataset_kind(path: Path) -> str | None:
    """'basics' or 'ratings' if the file's header is one of theirs."""
    header = set(_header(path))
    return next((kind for kind, needed in _NEEDED.items() if needed <= header), None)


def read_datasets(
    basics: DatasetFile, ratings: DatasetFile, years: Sequence[int] | None, candidates: int
) -> list[Extract]:
    """Each year's most-voted films, with scores, votes and details. None is every year."""
    with ThreadPoolExecutor(1) as background:
        checksums = [background.submit(_checksum, file) for file in (basics, ratings)]
        rows = _candidates({"basics": basics, "ratings": ratings}, years, candidates)
    if not rows:
        wanted = "no film of those years" if years else "no film, only other kinds of title"
        raise MovierevError(f"{basics.location} lists {wanted}.")
    names, measures = [], []
    for imdb_id, title, original, year, runtime, genres, score, votes in rows:
        film = Film(imdb_id, title, year)
        names.append(Record(film))
        if original != title:
            names.append(Record(film, OTHER_TITLE, text=original))
        names += detail_records(film, runtime=runtime or "", genres=genres or "")
        if votes is not None:
            measures += [Record(film, "imdb_score", score), Record(film, "imdb_votes", votes)]
    collection = f"imdb-{checksums[1].result()[:8]}"
    return [
        Extract(
            "imdb",
            collection,
            file.location,
            sha256.result(),
            PARSER_VERSION,
            records,
            file.observed_at,
        )
        for file, sha256, records in zip(
            (basics, ratings), checksums, (names, measures), strict=True
        )
    ]


def _candidates(
    files: dict[str, DatasetFile], years: Sequence[int] | None, count: int
) -> list[Any]:
    parameters: dict[str, Any] = {"years": years and list(years), "candidates": count}
    for kind, file in files.items():
        if dataset_kind(file.path) != kind:
            raise MovierevError(
                f"{file.location} is not IMDb's title.{kind}.tsv: its header should name "
                f"{', '.join(sorted(_NEEDED[kind]))}."
            )
        _require_plausible_size(file)
        parameters |= {
            kind: glob.escape(str(file.path.absolute())),
            f"{kind}_columns": dict.fromkeys(_header(file.path), "VARCHAR"),
            f"{kind}_compression": "gzip" if _is_gzip(file.path) else "none",
        }
    # A copy that someone has slimmed may lack these.
    details = [name if name in parameters["basics_columns"] else "NULL" for name in _DETAILS]
    query = _CANDIDATES.replace("{details}", ", ".join(details))
    with duckdb.connect(config={"temp_directory": ""}) as connection:
        connection.execute("SET enable_progress_bar = false")
        try:
            rows = connection.execute(query, parameters).fetchall()
        except duckdb.Error as error:
            reason = str(error).splitlines()[0]
            raise MovierevError(f"IMDb's files are damaged or cut short: {reason}") from error
        for kind, file in files.items():
            [(rejected, line)] = connection.execute(
                f"SELECT count(DISTINCT line), min(line) FROM {kind}_rejects"
            ).fetchall()
            if rejected:
                log.warning(
                    "%s: skipped %d malformed rows, from line %d.", file.location, rejected, line
                )
    return rows


def _is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def _header(path: Path) -> list[str]:
    try:
        with gzip.open(path) if _is_gzip(path) else path.open("rb") as file:
            return decode(file.readline(1000), "utf-8").text.strip().split("\t")
    except (OSError, EOFError, zlib.error, MovierevError):
        return []


def _require_plausible_size(file: DatasetFile) -> None:
    limits.require_at_most(file.path.stat().st_size, limits.DATASET_BYTES, "bytes")
    if _is_gzip(file.path):
        with file.path.open("rb") as packed, gzip.open(packed) as unpacked:
            try:
                expanded = len(unpacked.read(16 * limits.MEGABYTE))
            except (OSError, EOFError, zlib.error) as error:
                raise MovierevError(
                    f"{file.location} is damaged or cut short ({error})."
                ) from error
            limits.require_at_most(
                expanded / packed.tell(), limits.DATASET_COMPRESSION, "times compression"
            )


def _checksum(file: DatasetFile) -> str:
    if file.sha256:
        return file.sha256
    with file.path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
