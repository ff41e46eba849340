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
ITEMS_IN_SPLITS = 200_000_000
"""For `compare`: items times folds times repeats."""
JSON_DEPTH = 50
SNAPSHOT_FILE_BYTES = 2048 * MEGABYTE
DATASET_BYTES = 4096 * MEGABYTE
DATASET_COMPRESSION = 100


def require_at_most(found: float, limit: int, unit: str) -> None:
    """Refuse input past a limit. The caller's caller names the file."""
    if found > limit:
        shown = f"{limit // MEGABYTE:,} MB" if unit == "bytes" else f"{limit:,} {unit}"
        raise MovierevError(f"It is past the limit of {shown}.")
