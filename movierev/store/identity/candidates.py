"""The few films that are worth comparing with a row, so that matching grows linearly."""

import math
from collections import defaultdict
from collections.abc import Iterable

from movierev.store.identity.profiles import Profile

_CROWD = 30
"""A word or a gross that more films of one year share tells nothing."""

Mark = str | int


class FilmIndex:
    """Films by title and, for the rows given as `loosely_for`, also by words and by grosses."""

    def __init__(self, films: Iterable[Profile] = (), loosely_for: Iterable[Profile] = ()) -> None:
        self._sought = {row: _marks(row, reach=(-1, 0, 1)) for row in loosely_for if row.years}
        self._wanted: set[Mark] = set().union(*self._sought.values())
        self._titled: dict[str, dict[int, list[Profile]]] = defaultdict(dict)
        self._marked: dict[Mark, dict[int, list[Profile]]] = defaultdict(dict)
        for film in films:
            self.add(film)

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
            by_year, year = self._marked[mark], row.years[0]
            for near in range(year - (3 if isinstance(mark, str) else 1), year + 2):
                if (films := by_year.get(near)) and len(films) <= _CROWD:
                    found += films
        return list(dict.fromkeys(found)) if len(found) > 1 else found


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
