"""The few films that are worth comparing with a row, so that matching grows linearly."""

import math
from collections import defaultdict
from collections.abc import Iterable

from movierev.store.identity.profiles import Profile
from movierev.store.identity.titles import telling_words

_CROWD = 30
"""A word or a gross that more films of one year share tells nothing."""


class FilmIndex:
    """Films by title and, if `loosely`, also by the words of their titles and by their grosses."""

    def __init__(self, films: Iterable[Profile] = (), *, loosely: bool = False) -> None:
        self._loosely = loosely
        self._titled: dict[str, dict[int, list[Profile]]] = defaultdict(dict)
        self._marked: dict[tuple[str | int, int], list[Profile]] = defaultdict(list)
        for film in films:
            self.add(film)

    def add(self, film: Profile) -> None:
        marks = _words(film) | _gross_bands(film) if self._loosely else ()
        for year in film.years:
            for key in film.titles:
                self._titled[key].setdefault(year, []).append(film)
            for mark in marks:
                self._marked[mark, year].append(film)

    def candidates(self, row: Profile) -> list[Profile]:
        found = [
            film
            for key in row.titles
            for films in self._titled.get(key, {}).values()
            for film in films[:_CROWD]
        ]
        if self._loosely and row.years:
            bands = {band + step for band in _gross_bands(row) for step in (-1, 0, 1)}
            year, marked = row.years[0], self._marked.get
            marks: list[str | int] = [*sorted(_words(row)), *sorted(bands)]
            for mark in marks:
                for near in range(year - (3 if isinstance(mark, str) else 1), year + 2):
                    if (films := marked((mark, near))) and len(films) <= _CROWD:
                        found += films
        return list(dict.fromkeys(found))


def _words(film: Profile) -> set[str]:
    """The ends of the whole title find it despite a slip in its only word."""
    return {
        mark
        for key, title in film.titles.items()
        for mark in (f"^{key[:5]}", f"{key[-5:]}$", *(w[:6] for w in telling_words(title)))
    }


def _gross_bands(film: Profile) -> set[int]:
    return {int(200 * math.log(gross)) for gross in film.grosses if gross >= 1e5}
