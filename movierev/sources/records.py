"""What parsers hand to the store."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from movierev.sources.record_columns import RecordColumns

TITLE = "title"
"""The variable of a record that only names a film."""

OTHER_TITLE = "other_title"
"""`text` is an original or translated title, which serves matching only."""

MERGED_INTO = "merged_into"
"""`text` is the IMDb id that has replaced the record's own."""

FACEBOOK_PAGE = "facebook_page"
"""`text` is the name or number of the film's Facebook page."""

FACTS = (TITLE, OTHER_TITLE, MERGED_INTO, FACEBOOK_PAGE)
"""Variables whose content is text. They serve identity and collection, and never reach `movies`."""


IMDB_ID = re.compile(r"tt(?:\d{7}|[1-9]\d{7,8})")
PROVISIONAL_KEY = re.compile(r"new-\d{4}-\S+")
"""What stands for the id of a film that no source has given one."""


def is_imdb_id(text: str | None) -> bool:
    return text is not None and IMDB_ID.fullmatch(text) is not None


def provisional_key(title_key: str, year: int) -> str:
    return f"new-{year}-{title_key}"


class Film(NamedTuple):
    """A film as one source names it."""

    imdb_id: str | None
    title: str | None = None
    year: int | None = None


class Record(NamedTuple):
    """One thing that a source says of one film."""

    film: Film
    variable: str = TITLE
    value: float | None = None
    currency: str | None = None
    text: str | None = None
    problem: str | None = None
    value_high: float | None = None
    """The upper end of a range, whose lower end is `value`."""
    observed_at: datetime | None = None
    """In UTC, where the record has a date of its own apart from its document's."""


class OwnColumn(NamedTuple):
    """A table's column that holds a variable of the user's own."""

    variable: str
    kind: str
    header: str


@dataclass(frozen=True)
class Extract:
    """The records read from one file or reply, and where they came from."""

    source: str
    collection: str
    location: str
    raw_sha256: str
    parser_version: int
    records: "Sequence[Record] | RecordColumns"
    observed_at: datetime | None = None
    own_columns: Sequence[OwnColumn] = ()
