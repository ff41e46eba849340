"""What is known of a row, and of a film as the rows about it gather."""

from dataclasses import dataclass, field
from typing import NamedTuple

from movierev.sources.records import provisional_key
from movierev.store.identity.titles import Title, read_title


class Row(NamedTuple):
    """How one file names one film, and the figures that help to tell it from others."""

    file: str
    imdb_id: str | None
    title: str | None
    year: int | None
    gross_domestic: float | None = None
    gross_worldwide: float | None = None
    budget: float | None = None
    imdb_votes: float | None = None
    is_bundled: bool = False
    is_users: bool = False
    """It comes from a user's table, where an id may be mistyped."""
    other_titles: list[str] | None = None

    @property
    def key(self) -> str | None:
        """The key of the provisional film that it would start."""
        if self.title is None or self.year is None:
            return None
        return provisional_key(read_title(self.title).key, self.year)


@dataclass(eq=False, slots=True)
class Profile:
    """Rows that are about one film. The first that gives a title or a year is shown."""

    film_id: str | None = None
    rows: dict[int, Row] = field(default_factory=dict)
    """By their place in the list that is being matched."""
    files: dict[str, Row] = field(default_factory=dict)
    titles: dict[str, Title] = field(default_factory=dict)
    years: list[int] = field(default_factory=list)
    domestic: tuple[float, ...] = ()
    worldwide: tuple[float, ...] = ()
    budgets: tuple[float, ...] = ()
    votes: float = 0
    is_bundled: bool = False

    def add(self, place: int, row: Row) -> "Profile":
        self.rows[place] = row
        self.files.setdefault(row.file, row)
        for given in (row.title, *(row.other_titles or ())):
            if given:
                title = read_title(given)
                self.titles.setdefault(title.key, title)
        # A re-release's year would draw the remakes of that year.
        is_new = row.year not in self.years
        if row.year and is_new and (not self.years or abs(row.year - self.years[0]) <= 3):
            self.years.append(row.year)
        if row.gross_domestic:
            self.domestic += (row.gross_domestic,)
        if row.gross_worldwide:
            self.worldwide += (row.gross_worldwide,)
        if row.budget:
            self.budgets += (row.budget,)
        if row.imdb_votes:
            self.votes = max(self.votes, row.imdb_votes)
        self.is_bundled |= row.is_bundled
        return self

    def absorb(self, other: "Profile") -> None:
        for place, row in other.rows.items():
            self.add(place, row)

    def as_told_by(self, file: str) -> "Profile":
        """What its first row from one file says."""
        row = self.files[file]
        return self if len(self.rows) == 1 and self.first is row else Profile().add(0, row)

    def sort_rows(self) -> None:
        """Put first those that bear its id, each in their order in the list."""
        order = sorted([(row.imdb_id != self.film_id, place) for place, row in self.rows.items()])
        self.rows = {place: self.rows[place] for _, place in order}

    @property
    def first(self) -> Row:
        return next(iter(self.rows.values()))

    @property
    def grosses(self) -> tuple[float, ...]:
        return self.domestic + self.worldwide

    @property
    def gross(self) -> float:
        return max(self.domestic or self.worldwide or (0,))
