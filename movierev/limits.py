"""How much input is accepted. Each limit lies well above what users bring."""

from movierev.errors import MovierevError

MEGABYTE = 2**20

PAGE_BYTES = 32 * MEGABYTE
REPLY_BYTES = 64 * MEGABYTE
TABLE_BYTES = 256 * MEGABYTE
"""Also once decompressed."""
TABLE_ROWS = 2_000_000
TABLE_COLUMNS = 2_000
TABLE_CELLS = 40_000_000
FILM_ROWS = 1_000_000
FILM_CELLS = 10_000_000
"""In the columns that are used."""
ROWS_WITHOUT_ID = 300_000
"""Of those that are matched to films together."""
JSON_DEPTH = 50
JSON_VALUES = 12_000_000
SNAPSHOT_FILE_BYTES = 1024 * MEGABYTE
DATASET_BYTES = 4096 * MEGABYTE
DATASET_COMPRESSION = 100

# These keep a study within 4 GB.
ITEMS_IN_SPLITS = 100_000_000
"""Items times folds times repeats."""
CUE_VALUES = 20_000_000
"""Cues times items, or cues times the pairs that are held at once."""
PEOPLE_DAYS = 250_000
"""The days, or blocks, on which people are tested."""
PEOPLE_FITTED = 25_000
CUES_FITTED = 1_000_000
"""People times cues."""
SIMULATED_TRIALS = 10_000_000
"""Of one strategy."""


def require_at_most(found: float, limit: int, unit: str) -> None:
    """Refuse input past a limit. The caller's caller names the file."""
    if found > limit:
        shown = f"{limit // MEGABYTE:,} MB" if unit == "bytes" else f"{limit:,} {unit}"
        raise MovierevError(f"It is past the limit of {shown}.")


def require_to_fit(found: int, limit: int, what: str, remedy: str) -> None:
    """Refuse a study that would take too much memory."""
    if found > limit:
        raise MovierevError(f"{what}: {found:,} is past the limit of {limit:,}. {remedy}")
