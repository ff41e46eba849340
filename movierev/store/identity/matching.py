"""Gather rows into films. The result follows from the rows and decisions, whatever their order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from movierev.sources.records import is_imdb_id
from movierev.store.identity.bystanders import bystanders, loose_seekers
from movierev.store.identity.candidates import FilmIndex
from movierev.store.identity.evidence import (
    CERTAIN,
    POSSIBLE,
    gross_agreement,
    gross_ratio,
    rests_on_one_gross,
    title_likeness,
    weigh,
    years_later,
)
from movierev.store.identity.profiles import Profile, Row
from movierev.store.identity.titles import Likeness, read_title

Weighed = list[tuple[float, Profile]]
Decided = Mapping[tuple[str, int | None], str]
"""The film that `match` gave to each title's key and year."""


@dataclass
class Matching:
    """Rows are named by their place in the list that was matched."""

    films: list[Profile] = field(default_factory=list)
    waiting: dict[int, list[str]] = field(default_factory=dict)
    """Each waiting row's candidates, likeliest first. Some also keep a film of their own."""
    misnamed: dict[int, Profile] = field(default_factory=dict)
    """The film that has the id of each row that is about another."""
    bystanders: set[int] = field(default_factory=set)
    """Rows that are each the whole of a film, which is not among `films`."""


def match_rows(rows: Sequence[Row], decided: Decided | None = None) -> Matching:
    """Of the rows with one id, the earliest in `rows` names the film."""
    return _Matcher(rows, decided or {}).match()


class _Matcher:
    def __init__(self, rows: Sequence[Row], decided: Decided) -> None:
        self._rows = rows
        self._decided = decided
        self._known: dict[str, Profile] = {}
        self._misnamed: dict[int, Profile] = {}
        self._bystanders: set[int] = set()
        self._doubts: dict[Profile, Weighed] = {}
        self._absorbed_by: dict[Profile, Profile] = {}
        self._keys_given: Counter[str | None] = Counter()

    def match(self) -> Matching:
        rows = self._rows
        # The bundled rows are settled among themselves first, so that no import can move them.
        left = self._name([(place, row) for place, row in enumerate(rows) if row.is_bundled])
        left = self._join_known(left)
        alone = self._bystanders = bystanders(rows, left, set(self._decided.values()))
        others = [(at, row) for at, row in enumerate(rows) if not (row.is_bundled or at in alone)]
        if others or alone:
            self._doubts.clear()
            left = self._join_known(left + self._name(others))
            left = [row for row in left if not self._stays_with_a_bundled_film(row)]
        films = [*self._known.values(), *self._start_films(left)]
        unplaced = [row for row in left if not row.film_id and row not in self._absorbed_by]
        waiting = {place: self._candidates(row) for row in unplaced for place in row.rows}
        films += self._keep_films(unplaced)
        for place in self._follow_decisions(films, left):
            waiting.pop(place, None)
        for film in self._known.values():
            film.sort_rows()
        films = [film for film in films if film not in self._absorbed_by]
        return Matching(films, waiting, self._misnamed, alone)

    def _decision(self, row: Row) -> str | None:
        return self._decided.get((read_title(row.title).key, row.year)) if row.title else None

    def _name(self, rows: list[tuple[int, Row]]) -> list[Profile]:
        """Give their films the rows that have an id or a decision, and return the others."""
        unnamed, doubted = [], []
        for place, row in rows:
            has_id = row.imdb_id in self._known or is_imdb_id(row.imdb_id)
            film_id = row.imdb_id if has_id else self._decision(row)
            if film_id is None or not (has_id or is_imdb_id(film_id)):
                unnamed.append(Profile().add(place, row))
            elif row.is_users and film_id == row.imdb_id:
                doubted.append((film_id, place, row))
            else:
                self._film(film_id).add(place, row)
        has_rivals = any(film_id in self._known for film_id, _, _ in doubted)
        index = FilmIndex(self._known.values() if has_rivals else ())
        for film_id, place, row in doubted:
            film = self._known.get(film_id)
            if film and _is_another_film(Profile().add(place, row), film, index):
                self._misnamed[place] = film
        for film_id, place, row in doubted:
            if place not in self._misnamed:
                self._film(film_id).add(place, row)
        return unnamed

    def _film(self, film_id: str) -> Profile:
        return self._known.get(film_id) or self._known.setdefault(film_id, Profile(film_id))

    def _join_known(self, rows: list[Profile]) -> list[Profile]:
        """Plain matches go first: they add figures, and rule their films out for their files."""
        rows.sort(key=_fullest_first)
        has_changed = True
        for loosely in (False, True, False):
            seekers = self._loose_seekers(rows) if loosely else []
            if rows and (seekers or has_changed):
                near = {row.years[0] + gap for row in seekers if row.years for gap in range(-3, 2)}
                keys = {key for row in rows for key in row.titles}
                films = (
                    film
                    for film in self._known.values()
                    if not keys.isdisjoint(film.titles) or not near.isdisjoint(film.years)
                )
                left = self._join(rows, FilmIndex(films, seekers, self._unseen_by(seekers)))
                rows, has_changed = left, len(left) < len(rows) or bool(seekers)
        return rows

    def _loose_seekers(self, rows: list[Profile]) -> list[Profile]:
        seeking = set(map(id, loose_seekers([row.first for row in rows], self._rows)))
        return [row for row in rows if id(row.first) in seeking]

    def _unseen_by(self, seekers: list[Profile]) -> Iterator[Row]:
        """The bystanders of their own files. Of any other's crowds, enough are known films."""
        files = {row.first.file for row in seekers}
        return (row for place in self._bystanders if (row := self._rows[place]).file in files)

    def _stays_with_a_bundled_film(self, row: Profile) -> bool:
        """A row that only other imports put in doubt joins the film that it has without them."""
        films = [film for _, film in self._doubts.get(row, ()) if film.is_bundled]
        fits: Weighed = [(_weigh_by_itself(row, film), film) for film in films]
        certain = [film for points, film in fits if points >= CERTAIN]
        if row.is_bundled or not row.years or len(certain) != 1:
            return False
        self._absorb(certain[0], row)
        return True

    def _join(self, rows: list[Profile], index: FilmIndex) -> list[Profile]:
        """Join each row that is certain of its film, and return the others."""
        weighed = [(self._weighed(row, index.candidates(row)), row) for row in rows]
        joins: list[tuple[Profile, Profile]] = []
        # Where two rows of a file fit one film, the better fit has it.
        for fits, row in sorted((pair for pair in weighed if pair[0]), key=lambda p: -p[0][0][0]):
            if any(not row.files.keys().isdisjoint(film.files) for _, film in fits):
                fits = self._weighed(row, [film for _, film in fits])
            if film := self._choose(row, fits):
                film.files = row.files | film.files
                joins.append((film, row))
        for film, row in joins:
            self._absorb(film, row)
        return [row for row in rows if row not in self._absorbed_by]

    def _weighed(self, row: Profile, films: Iterable[Profile]) -> Weighed:
        fits: Weighed = [(weigh(row, film), film) for film in films]
        fits = [
            (points, film)
            for points, film in fits
            if points >= CERTAIN or (points >= POSSIBLE and not self._is_chance(row, film))
        ]
        return sorted(fits, key=lambda fit: -fit[0])

    def _is_chance(self, row: Profile, film: Profile) -> bool:
        """One gross alone suggests a translation only if a title has a rare word."""
        if row.is_bundled or not rests_on_one_gross(row, film):
            return False
        titles = [*row.titles.values(), *film.titles.values()]
        return all(self._titles_with[word] > 2 for title in titles for word in title.telling_words)

    @cached_property
    def _titles_with(self) -> Counter[str]:
        """How many titles have each word."""
        titles = {read_title(row.title).words for row in self._rows if row.title}
        return Counter(word for words in titles for word in set(words))

    def _choose(self, row: Profile, fits: Weighed) -> Profile | None:
        """The film that the row certainly is. Failing one, note those that it may be."""
        if decision := self._decision(row.first):
            # A film of its own still merges when its id arrives.
            fits = [fit for fit in fits if decision == row.first.key and _is_its_id(row, fit[1])]
        earlier = [fit for fit in self._doubts.get(row, ()) if fit[1] not in (f for _, f in fits)]
        # A file that has given a film to another row since then has ruled it out for this one.
        earlier = self._weighed(row, [film for _, film in earlier])
        fits = sorted(fits + earlier, key=lambda fit: -fit[0])
        certain = _with_standing(row, [fit for fit in fits if fit[0] >= CERTAIN and row.years])
        if certain and (len(certain) == 1 or certain[0][0] > certain[1][0]):
            return certain[0][1]
        self._doubts[row] = [] if decision else fits
        return None

    def _absorb(self, film: Profile, row: Profile) -> None:
        film.absorb(row)
        self._absorbed_by[row] = film

    def _start_films(self, left: list[Profile]) -> list[Profile]:
        """The provisional films of the rows that no known film could be."""
        by_key = defaultdict(list)
        for row in filter(self._may_start_a_film, left):
            by_key[row.first.key].append(row)
        films = [film for rows in by_key.values() for film in self._merge(rows, loosely=False)]
        films = self._merge(films, loosely=False)
        if len({file for film in films for file in film.files}) > 1:
            films = self._merge(films, loosely=True)
        for film in films:
            self._give_key(film)
        rest = [row for row in left if not row.film_id and row not in self._absorbed_by]
        if rest and films:
            self._join(rest, FilmIndex(films))
        return films

    def _give_key(self, film: Profile) -> None:
        key = film.first.key
        self._keys_given[key] += 1
        film.film_id = key if self._keys_given[key] == 1 else f"{key}-{self._keys_given[key]}"

    def _may_start_a_film(self, row: Profile) -> bool:
        if decision := self._decision(row.first):
            return decision == row.first.key
        return _could_be_a_film(row) and not self._doubts.get(row)

    def _keep_films(self, unplaced: list[Profile]) -> list[Profile]:
        """A row that only another import has put in doubt had a film before, and so keeps it."""
        films, index = [], FilmIndex()
        had_none = {row: _waits_by_itself(row, self._doubts.get(row, [])) for row in unplaced}
        for row in sorted(unplaced, key=lambda row: (had_none[row], _fullest_first(row))):
            fits = self._weighed(row, index.candidates(row))
            if fits and fits[0][0] >= CERTAIN and row.years and not self._decision(row.first):
                self._absorb(fits[0][1], row)
            elif not had_none[row]:
                self._give_key(row)
                films.append(row)
                index.add(row)
        return films

    def _merge(self, rows: list[Profile], *, loosely: bool) -> list[Profile]:
        """Each row joins an earlier one, or waits because it may be one, or stands as a film."""
        if len(rows) == 1:
            return rows
        films, index = [], FilmIndex((), rows if loosely else ())
        for row in sorted(rows, key=lambda r: (not self._decision(r.first), _fullest_first(r))):
            fits = self._weighed(row, index.candidates(row))
            if fits and (film := self._choose(row, fits)):
                self._absorb(film, row)
            elif not self._doubts.get(row):
                films.append(row)
                index.add(row)
        return films

    def _follow_decisions(self, films: list[Profile], left: list[Profile]) -> Iterator[int]:
        """A key leads to wherever the row that it was made from has gone. Yields the rows moved."""
        pointing = [
            (row, key)
            for row in left
            if (key := self._decision(row.first)) and key != row.first.key
        ]
        while pointing:
            keyed = {row.key: film for film in films for row in film.rows.values()}
            keyed |= {film.film_id: film for film in films}
            if not any(key in keyed for _, key in pointing):
                return
            for row, key in pointing:
                if key in keyed:
                    self._absorb(keyed[key], row)
                    yield from row.rows
            pointing = [(row, key) for row, key in pointing if key not in keyed]

    def _candidates(self, row: Profile) -> list[str]:
        found = []
        for _, film in sorted(self._doubts.get(row, ()), key=lambda f: (-f[0], -f[1].votes)):
            while film in self._absorbed_by or (not film.film_id and self._doubts.get(film)):
                film = self._absorbed_by.get(film) or self._doubts[film][0][1]
            found.append(film.film_id)
        return list(dict.fromkeys(filter(None, found)))[:5]


def _fullest_first(row: Profile) -> tuple[object, ...]:
    first = row.first
    figures = bool(row.domestic) + bool(row.worldwide) + bool(row.budgets)
    return -figures, first.year or 0, -row.gross, first.title or "", first.file, first.imdb_id or ""


def _could_be_a_film(row: Profile) -> bool:
    # A bundled row that found no film mostly has a known one's foreign title.
    if row.is_bundled or not row.first.key:
        return False
    return not any(title.is_summary for title in row.titles.values())


def _waits_by_itself(row: Profile, doubts: Weighed) -> bool:
    """Whether the bundled rows and those of its own file are enough to put it in doubt."""
    if not doubts or not _could_be_a_film(row):
        return True
    for place, other in (item for _, film in doubts for item in film.rows.items()):
        # It shared a film with this row, before that one was drawn to a namesake.
        is_imported = not other.is_bundled and other.file not in row.files
        if is_imported and weigh(row, Profile().add(place, other)) >= CERTAIN:
            return False
    for film in (f for _, f in doubts if f.is_bundled or f.files.keys() == row.files.keys()):
        if len(row.files) == 1 and POSSIBLE <= _weigh_by_itself(row, film) < CERTAIN:
            return True
    return False


def _weigh_by_itself(row: Profile, film: Profile) -> int:
    """Its points from the film's bundled rows, and those of its own file."""
    alone = Profile(film.film_id)
    for place, other in film.rows.items():
        if other.is_bundled or other.file in row.files:
            alone.add(place, other)
    return weigh(row, alone)


def _with_standing(row: Profile, fits: Weighed) -> Weighed:
    """Between namesakes that fit, the one that was there first or is far better known has it."""
    if len(fits) < 2:
        return fits
    is_small = 0 < max((row.gross, *row.budgets)) < 1e6 or 0 < row.votes < 1000
    second_most = sorted(film.votes for _, film in fits)[-2]
    raised = []
    for points, film in fits:
        is_far_better_known = film.votes > 5 * second_most and not is_small
        # A year early is no worse than a year late, where there is a film of each.
        points += years_later(row, film) == -1
        points += 1.6 * film.is_bundled + 1.5 * is_far_better_known
        raised.append((points, film))
    return sorted(raised, key=lambda fit: -fit[0])


def _is_its_id(row: Profile, film: Profile) -> bool:
    is_named_alike = title_likeness(row, film) is Likeness.SAME and not years_later(row, film)
    # The user had the bundled films to choose from, and turned them down.
    was_refused = film.is_bundled and not gross_agreement(row, film)
    return is_named_alike and not was_refused and (gross_ratio(row, film) or 1) <= 1.25


def _is_another_film(row: Profile, film: Profile, index: FilmIndex) -> bool:
    """Whether a row is not about the film whose id it has. A translated title is no sign of it."""
    if not (row.titles and film.titles) or gross_agreement(row, film):
        return False
    title, apart = title_likeness(row, film), abs(years_later(row, film))
    if title is Likeness.SAME and apart <= 1:
        return False
    for other in index.candidates(row):
        if other is not film and row.years and not years_later(row, other):
            return title < Likeness.ALIKE or apart > 1
    if title >= Likeness.ALIKE:
        return apart > 3 and (gross_ratio(row, film) or 1) > 1.25
    return apart > 1 and (gross_ratio(row, film) or 2) > 1.1
