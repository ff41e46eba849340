"""Points for and against two profiles being one film."""

import math
from collections.abc import Sequence
from functools import lru_cache

from movierev.store.identity.profiles import Profile
from movierev.store.identity.titles import Likeness, likeness

CERTAIN = 8
POSSIBLE = 5
SAME_DIGITS = 4
_SAME_DOLLARS = 7
_FESTIVAL_YEARS = 3
_EXACT = 1e5
"""A gross is exact if it is this many times its last digit, and so has six digits or more."""


def weigh(row: Profile, film: Profile) -> int:
    """From CERTAIN on they are one film, and below POSSIBLE they are two."""
    for file in row.files:
        if file in film.files:
            return _weigh_within_a_file(row, film, file)
    return _points(row, film, title_likeness(row, film))


def title_likeness(row: Profile, film: Profile) -> Likeness:
    if not row.titles.keys().isdisjoint(film.titles):
        return Likeness.SAME
    pairs = (likeness(one, other) for one in row.titles.values() for other in film.titles.values())
    return max(pairs, default=Likeness.UNLIKE)


def years_later(row: Profile, film: Profile) -> int:
    gaps = [mine - theirs for mine in row.years for theirs in film.years]
    return min(gaps, key=lambda gap: (abs(gap), -gap), default=0)


def gross_agreement(row: Profile, film: Profile) -> int:
    """Points for grosses that agree too closely for chance."""
    domestic = _agreement(row.domestic, film.domestic)
    worldwide = _agreement(row.worldwide, film.worldwide)
    if domestic and worldwide and row.domestic != row.worldwide:
        return _SAME_DOLLARS
    return max(domestic, worldwide)


def gross_ratio(row: Profile, film: Profile) -> float | None:
    return _ratio(row.domestic, film.domestic) or _ratio(row.worldwide, film.worldwide)


def rests_on_one_gross(row: Profile, film: Profile) -> bool:
    """Whether the first digits of one gross are all that the two have in common."""
    if gross_agreement(row, film) != SAME_DIGITS or title_likeness(row, film):
        return False
    pairs = (row.domestic, film.domestic), (row.worldwide, film.worldwide)
    is_near = [(_ratio(*pair) or 2) <= 1.25 for pair in pairs]
    # A film that was hardly shown abroad has much the same gross twice.
    has_both = all(is_near) and min(row.worldwide) > 1.25 * max(row.domestic)
    return not has_both and (_ratio(row.budgets, film.budgets) or 2) > 1.1


def _points(row: Profile, film: Profile, title: Likeness) -> int:
    agreement = gross_agreement(row, film)
    later = years_later(row, film)
    if not title and (not agreement or _is_coincidence(row, film, later, agreement)):
        return POSSIBLE * (abs(later) <= 1 and _has_the_same_round_figures(row, film))
    if film.film_id and later < -_FESTIVAL_YEARS:
        # Sources do give a remake its original's figures.
        return 0
    is_near = abs(later) <= _FESTIVAL_YEARS
    # Lists give the year of release, which often follows the premiere that dates a film.
    points = title + {0: 2, 1: 1, -1: 0}.get(later, -1 if is_near else -4) + agreement
    if not agreement:
        points += _gross_points(row, film, title, later)
    if budgets := _ratio(row.budgets, film.budgets):
        points += -2 if budgets > 3 else is_near and budgets <= 1.1
    elif later and not agreement and row.budgets and max(30 * max(row.budgets), 1e7) < film.gross:
        points -= 2
    if row.votes and film.votes and (votes := _ratio([row.votes], [film.votes])):
        points += -2 if votes > 50 else is_near and title is Likeness.SAME and votes <= 2
    if row.is_bundled and film.is_bundled and title is Likeness.SAME and abs(later) <= 1:
        # The bundled sources are screened for namesakes, so one of the figures is wrong.
        return max(points, CERTAIN)
    if later > 1 and title is Likeness.SAME and _is_reissue(row):
        is_lifetime_gross = agreement and 2 * row.gross > film.gross
        return CERTAIN if is_lifetime_gross else POSSIBLE
    return points


def _is_coincidence(row: Profile, film: Profile, later: int, agreement: int) -> bool:
    """Among a few hundred films, some share the first digits of a gross."""
    if (_ratio(row.domestic, film.domestic) or 1) > 1.05:
        return True
    if agreement == _SAME_DOLLARS:
        return False
    is_told_apart = row.worldwide != row.domestic and film.worldwide != film.domestic
    if is_told_apart and (_ratio(row.worldwide, film.worldwide) or 1) > 1.5:
        return True
    digits = min(max(g / _last_digit(g) for g in one.grosses) for one in (row, film))
    if digits >= _EXACT:
        return later != 0 and (gross_ratio(row, film) or 1) > 1.00001
    return digits < 1000 and later != 0 and row.gross < 5e7


def _has_the_same_round_figures(row: Profile, film: Profile) -> bool:
    """Old grosses are known to two digits, which tell something only beside the budget."""
    same_grosses = set(row.domestic) & set(film.domestic)
    is_telling = any(gross >= 10 * _last_digit(gross) for gross in same_grosses)
    return is_telling and _ratio(row.budgets, film.budgets) == 1


def _is_reissue(row: Profile) -> bool:
    """A new film that is sold as 3D has a budget of its own."""
    return not row.budgets and all(title.is_edition for title in row.titles.values())


def _gross_points(row: Profile, film: Profile, title: Likeness, later: int) -> int:
    ratio = gross_ratio(row, film)
    if ratio is None:
        is_too_obscure = row.gross > 1e7 and 0 < film.votes < 1000
        return (-5 if later else -2) * is_too_obscure
    if ratio <= 1.1:
        return 2 if abs(later) <= _FESTIVAL_YEARS else 1
    # Small grosses are often those of a first weekend.
    is_small = max(row.gross, film.gross) < 1e6
    if title is not Likeness.SAME or abs(later) > 1:
        return -5 if ratio > (3 if is_small or title is Likeness.SAME else 1.5) else 0
    if ratio <= 3 or is_small:
        return 0
    # A round gross may have been taken in mid-run. Two exact ones are likelier two films'.
    return -3 if later or (_has_exact_gross(row) and _has_exact_gross(film)) else -2


def _has_exact_gross(film: Profile) -> bool:
    return any(gross >= max(1e6, _EXACT * _last_digit(gross)) for gross in film.grosses)


def _weigh_within_a_file(row: Profile, film: Profile, file: str) -> int:
    """A file lists a film once, unless it repeats itself or splits a gross between years."""
    if row.titles.keys().isdisjoint(film.titles) and set(row.grosses).isdisjoint(film.grosses):
        return 0
    if not (title := title_likeness(row, film)):
        return 0
    mine, theirs = row.as_told_by(file), film.as_told_by(file)
    later = years_later(mine, theirs)
    agreement = gross_agreement(mine, theirs)
    if agreement == _SAME_DOLLARS or (agreement and title is Likeness.SAME):
        return _points(row, film, title)
    if title is not Likeness.SAME or later < -1 or (later > 1 and not _is_reissue(row)):
        return 0
    grosses, budgets = gross_ratio(mine, theirs) or 1, _ratio(mine.budgets, theirs.budgets) or 1
    if not later and max(grosses, budgets) <= 1.25:
        return CERTAIN
    return 0 if budgets > 3 and (later or grosses > 3) else POSSIBLE


def _ratio(mine: Sequence[float], theirs: Sequence[float]) -> float | None:
    """The larger over the smaller, for the two that are closest."""
    if not mine or not theirs:
        return None
    return min([one / other if one > other else other / one for one in mine for other in theirs])


def _agreement(mine: Sequence[float], theirs: Sequence[float]) -> int:
    points = 0
    for one in mine:
        for other in theirs:
            gap = abs(one - other)
            if gap > 0.01 * one:
                continue
            step = max(_last_digit(one), _last_digit(other))
            if gap == 0 and one >= _EXACT * step:
                return _SAME_DOLLARS
            # One list rounds to three digits, and another cuts off there.
            if one >= 100 * step and gap < max(step, 0.0005 * one):
                points = SAME_DIGITS
    return points


@lru_cache(maxsize=1 << 16)
def _last_digit(amount: float) -> int:
    """The value of its last digit that is not 0: 100,000 for 58,800,000."""
    digits = str(math.ceil(amount))
    return int(10 ** (len(digits) - len(digits.rstrip("0"))))
