"""The few films that are worth comparing with a row, so that matching grows linearly."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from movierev.store.identity.profiles import Profile, Row

_CROWD = 30
"""A word or a gross that more films of one year share tells nothing."""

_NEXT_BANDS = (-1, 0, 1)

Mark = str | int


class Search:
    """Picks the films that a `FilmIndex` needs in order to serve some rows loosely."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._found: dict[int, dict[Mark, int]] = defaultdict(dict)
        for row in rows:
            if row.year:
                for mark in _marks(Profile().add(0, row), _NEXT_BANDS):
                    for year in _near_years(row.year, mark):
                        self._found[year][mark] = 0

    def takes(self, film: Row) -> bool:
        """Ask once for each film. Of a crowd it takes just enough to show that there is one."""
        found = self._found.get(film.year or 0, {})
        marks = found.keys() & _marks(Profile().add(0, film)) if found else ()
        for mark in marks:
            found[mark] += 1
        return any(found[mark] <= _CROWD + 1 for mark in marks)


class FilmIndex:
    """Films by title and, for the rows given as `loosely_for`, also by words and by grosses.

    `unseen` are further films, which count towards a crowd but are never candidates.
    """

    def __init__(
        self,
        films: Iterable[Profile] = (),
        loosely_for: Iterable[Profile] = (),
        unseen: Iterable[Row] = (),
    ) -> None:
        self._sought = {row: tuple(_marks(row, _NEXT_BANDS)) for row in loosely_for if row.years}
        self._wanted: set[Mark] = set().union(*self._sought.values())
        self._titled: dict[str, dict[int, list[Profile]]] = defaultdict(dict)
        self._marked: dict[Mark, dict[int, list[Profile]]] = defaultdict(dict)
        for film in films:
            self.add(film)
        self._unseen = Counter(
            (mark, row.year)
            for row in unseen
            for mark in self._marked.keys() & _marks(Profile().add(0, row))
            if row.year in self._marked[mark]
        )

    def add(self, film: Profile) -> None:
        marks = _marks(film) & self._wanted if self._wanted else ()
        for year in film.years:
            for key in film.titles:
                self._titled[key].setdefault(year, []).append(film)
            for mark in marks:
                self._marked[mark].setdefault(year, []).append(film)

    def candidates(self, row: Profile) -> list[Profile]:
        found = [
            film
            for key in row.titles
            for films in self._titled.get(key, {}).values()
            for film in films[:_CROWD]
        ]
        for mark in sorted(self._marked.keys() & self._sought.get(row, ()), key=str):
            by_year = self._marked[mark]
            for near in _near_years(row.years[0], mark):
                films = by_year.get(near)
                if films and len(films) + self._unseen.get((mark, near), 0) <= _CROWD:
                    found += films
        return list(dict.fromkeys(found)) if len(found) > 1 else found


def _near_years(year: int, mark: Mark) -> range:
    return range(year - (3 if isinstance(mark, str) else 1), year + 2)


def _marks(film: Profile, reach: tuple[int, ...] = (0,)) -> set[Mark]:
    """The starts of its words, and its grosses in bands of half a percent."""
    marks: set[Mark] = {
        int(200 * math.log(gross)) + step
        for gross in film.grosses
        if gross >= 1e5
        for step in reach
    }
    for key, title in film.titles.items():
        # The ends of the whole title find it despite a slip in its only word.
        marks.update([word[:6] for word in title.telling_words], ("^" + key[:5], key[-5:] + "$"))
    return marks
