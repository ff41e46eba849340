"""Which rows cannot affect each other, so that a long table need not be matched all at once."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from movierev.sources.records import is_imdb_id
from movierev.store.identity.candidates import Search
from movierev.store.identity.profiles import Profile, Row
from movierev.store.identity.titles import read_title

_ROWS_AT_ONCE = 20_000


def independent_parts(rows: list[Row]) -> Iterator[list[Row]]:
    """Parts that give, matched one by one and without decisions, what the whole would.

    Only the rows of a single file can be parted, because there a title decides nearly everything.
    """
    unnamed = [row for row in rows if not is_imdb_id(row.imdb_id)]
    if len(rows) <= _ROWS_AT_ONCE or not unnamed or not _is_one_file(rows):
        yield rows
        return
    seekers = loose_seekers(unnamed, rows)
    search = Search(seekers)
    sharing = Counter(row.imdb_id for row in rows if row.imdb_id)
    tied = {key for row in seekers for key in _title_keys(row)}
    keys = []
    for row in rows:
        keys.append(read_title(row.title).key if row.title else None)
        is_sought = is_imdb_id(row.imdb_id) and search.takes(row)
        if row.other_titles or not row.title or sharing[row.imdb_id or ""] > 1 or is_sought:
            tied.update(_title_keys(row))
    parts: list[list[Row]] = [[] for _ in range(2 + len(rows) // _ROWS_AT_ONCE)]
    for row, key in zip(rows, keys, strict=True):
        parts[0 if key is None or key in tied else 1 + hash(key) % (len(parts) - 1)].append(row)
    del keys, sharing
    yield from parts


def bystanders(
    rows: Sequence[Row], left: Sequence[Profile], decided_on: Collection[str]
) -> set[int]:
    """The places of the longest import's rows that alone have their id, and that no row can join.

    `left` are the bundled rows without a film, and `decided_on` what `match` has given to rows.
    """
    lengths = Counter(row.file for row in rows if not row.is_bundled)
    longest = max(lengths, key=lengths.__getitem__, default=None)
    sharing = Counter(row.imdb_id for row in rows)
    alone, others = [], [row.first for row in left]
    for place, row in enumerate(rows):
        if row.file == longest and sharing[row.imdb_id] == 1 and is_imdb_id(row.imdb_id):
            alone.append(place)
        elif not row.is_bundled:
            others.append(row)
    del sharing
    if not alone or not (others or decided_on):
        return set(alone)
    keys = {key for row in others for key in _title_keys(row)}
    unnamed = [row for row in others if not is_imdb_id(row.imdb_id)]
    grosses = {gross for row in unnamed for gross in _grosses(row)}
    search = Search(row for row in unnamed if row.file != longest)

    def is_wanted(row: Row) -> bool:
        if decided_on and (row.imdb_id in decided_on or row.key in decided_on):
            return True
        is_met = not (keys.isdisjoint(_title_keys(row)) and grosses.isdisjoint(_grosses(row)))
        return is_met or search.takes(row)

    return {place for place in alone if not is_wanted(rows[place])}


def loose_seekers(unnamed: list[Row], rows: Sequence[Row]) -> list[Row]:
    """Within one file, only the same gross can tie a row to a film of another title."""
    if not unnamed or not _is_one_file(rows):
        return unnamed
    wanted = {gross for row in unnamed for gross in _grosses(row)}
    shared = Counter(gross for row in rows for gross in _grosses(row) if gross in wanted)
    return [row for row in unnamed if any(shared[gross] > 1 for gross in _grosses(row))]


def _is_one_file(rows: Sequence[Row]) -> bool:
    return all(row.file == rows[0].file for row in rows)


def _grosses(row: Row) -> set[float]:
    return {gross for gross in (row.gross_domestic, row.gross_worldwide) if gross}


def _title_keys(row: Row) -> list[str]:
    return [read_title(title).key for title in (row.title, *(row.other_titles or ())) if title]
