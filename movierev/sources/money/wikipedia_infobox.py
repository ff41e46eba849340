"""Budget and grosses in Wikipedia's film infobox."""

import re

from movierev.sources.money.amounts import amount_record
from movierev.sources.money.currencies import DOLLAR_ENDINGS, currency_code, own_dollars
from movierev.sources.money.figures import SEVERAL_FILMS, WORLDWIDE_WORDS, Figure, figures_in
from movierev.sources.money.grosses import (
    DOMESTIC,
    WORLDWIDE,
    gross_record,
    narrowing_words,
    set_aside,
)
from movierev.sources.records import Film, Record

# Sources that differ by more than this factor are not estimates of the same thing.
WIDEST_DISAGREEMENT = 2

# What leaves a budget whole: its kind, what it leaves out, and who reported it.
_OF_A_WHOLE_BUDGET = re.compile(
    r"\b(?:net(?: of .*)?|final|actual|official|production|budget|negative|costs?"
    r"|(?:including|with) (?:tax )?(?:credits?|rebates?|incentives?)"
    r"|(?:after|before|excl|excluding|not including|without|according to|per) .*)\b"
)
_SAYS_WHOLE = re.compile(
    r"\b(?:net|gross|est|estimated?|total|final|production|(?:after|before) .*)\b", re.IGNORECASE
)
_NORTH_AMERICA = re.compile(r"United States|\bU\.?S|America|Canada")
_SAYS_US = re.compile(r"\bU\.?S|(?i:\bus(?:d|\$)|States|America)")


def field_records(film: Film, budget: str, gross: str, country: str) -> list[Record]:
    """The records in the plain text of the infobox's fields, which have a figure a line."""
    records = [_budget(film, figure, country) for figure in figures_in(budget)]
    records += _grosses(film, list(figures_in(gross)), country)
    groups: dict[tuple[str, str | None], list[Record]] = {}
    for record in records:
        if not record.problem:
            groups.setdefault((record.variable, record.currency), []).append(record)
    usable = [record for group in groups.values() for record in _reconciled(group)]
    return usable + [record for record in records if record.problem]


def _budget(film: Film, figure: Figure, country: str) -> Record:
    record = _checked(amount_record(film, "budget", figure.amount, country), figure, country)
    words = figure.qualifier
    is_a_part = figure.own_words and not _SAYS_WHOLE.search(figure.own_words)
    rest = _OF_A_WHOLE_BUDGET.sub(" ", narrowing_words(words)).strip()
    # "(Canadian)" and "(US)" say which dollar.
    is_narrowed = rest and not any(
        currency_code(name + ending) for name in (rest, rest.upper()) for ending in DOLLAR_ENDINGS
    )
    if not record.problem and (is_a_part or is_narrowed or SEVERAL_FILMS.search(words)):
        return set_aside(record, f"not this film's production budget ({words[:80]})")
    return record


def _grosses(film: Film, figures: list[Figure], country: str) -> list[Record]:
    """A gross that names no territory is the worldwide one, unless another says that it is."""
    # "(1977)" beside "(1997)" names a release, where alone it would only date the figure.
    years = {f.qualifier for f in figures if f.qualifier.isdigit() and not f.is_adjusted}
    if len(years) > 1:
        figures = [
            f._replace(qualifier=f"{f.qualifier} release") if f.qualifier in years else f
            for f in figures
        ]
    read = [(_gross(film, f, country), WORLDWIDE_WORDS.search(f.qualifier)) for f in figures]
    stated = {record.currency for record, says_so in read if says_so and not record.problem}
    return [
        set_aside(record, "the gross names no territory, and another is the worldwide one")
        if record.variable == WORLDWIDE
        and record.currency in stated
        and not (says_so or record.problem)
        else record
        for record, says_so in read
    ]


def _gross(film: Film, figure: Figure, country: str) -> Record:
    record = gross_record(film, figure.amount, figure.qualifier, WORLDWIDE, country)
    record = _checked(record, figure, country)
    is_foreign = record.currency != "USD" or (country and not _NORTH_AMERICA.search(country))
    says_only_domestic = not re.search(r"U\.?S|States|America", figure.qualifier, re.IGNORECASE)
    if record.variable == DOMESTIC and is_foreign and says_only_domestic and not record.problem:
        return set_aside(record, "the domestic gross of another country")
    return record


def _checked(record: Record, figure: Figure, country: str) -> Record:
    record = record._replace(text=figure.wording)
    if figure.is_adjusted:
        return set_aside(record, f"{record.variable} is adjusted for inflation")
    if not record.problem and record.currency is None:
        return set_aside(record, f"{record.variable} names no currency")
    if not record.problem and record.currency == "USD" and (own := own_dollars(country)):
        words = f"{figure.amount} {figure.qualifier}"
        # In "A$5 million ($4 million)" the bare sign is set against the country's own.
        is_converted = re.search(r"[A-Z](?<!US)\$|\b(?!USD)[A-Z]{2}D\b", figure.wording)
        if not (is_converted or _SAYS_US.search(words) or WORLDWIDE_WORDS.search(words)):
            reason = f"{record.variable} has a bare $, which could be USD or {' or '.join(own)}"
            return set_aside(record._replace(currency=None), reason)
    return record


def _reconciled(rivals: list[Record]) -> list[Record]:
    """Several figures for one quantity, such as a gross and a net budget, make a range."""
    ends = [end for record in rivals for end in (record.value, record.value_high) if end]
    if len(rivals) == 1 or not ends:
        return rivals
    low, high = min(ends), max(ends)
    if high > low * WIDEST_DISAGREEMENT:
        return [set_aside(record, "the infobox's figures disagree") for record in rivals]
    wording = "; ".join(record.text or "" for record in rivals)
    return [rivals[0]._replace(value=low, value_high=high if high > low else None, text=wording)]
