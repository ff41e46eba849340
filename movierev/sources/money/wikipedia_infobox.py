"""Budget and grosses in Wikipedia's film infobox."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from movierev.sources.money.amounts import LONGEST_TEXT, amount_record
from movierev.sources.money.grosses import DOMESTIC, WORLDWIDE, gross_record, set_aside
from movierev.sources.records import Film, Record

# Sources that differ by more than this factor are not estimates of the same thing.
WIDEST_DISAGREEMENT = 2

_SCALE = r"(?:thousand|million|billion|crore|lakh)s?"
_BRACKETS = re.compile(r"\(([^()]*)\)")
_HAS_AMOUNT = re.compile(rf"[$£€¥₹₩] ?[\d{{]|\b[A-Z]{{3}} \d|\d {_SCALE}|\d,\d{{3}}")
_TRAILING_WORDS = re.compile(
    rf"(.*\d\+?(?: ?(?i:{_SCALE}|m|bn)\b)?)\.?,? "
    r"((?i:in |world|global|domestic|rental|gross|net|total|box office|as of|admission|ticket).*)"
)
_ALTERNATIVES = re.compile(r"(?:;| or | / |, (?=[$£€¥₹₩]))(?![^()]*\))")
_LABEL = re.compile(r"[A-Z][A-Za-z ./&-]{1,60}")
_UNKNOWN = re.compile(r"[-\u2013\u2014?]*|n/?a|tb[ad]|unknown|not available", re.IGNORECASE)
_ADJUSTED = re.compile(
    r"equivalent to.*\bin\b|inflation|(?<!un)adjusted|today|\d{4} (?:dollars|prices|value|money)",
    re.IGNORECASE,
)
_NOT_THIS_BUDGET = re.compile(
    r"\b(?:films|movies|parts?|shared|combined|both|trilogy|series|together|marketing|advertising"
    r"|p&a|promotion|re-?release|restoration|version|edition|cut|reshoots?)\b",
    re.IGNORECASE,
)
_NORTH_AMERICA = re.compile(r"United States|\bU\.?S|America|Canada")


class _QualifiedAmount(NamedTuple):
    amount: str
    qualifier: str
    wording: str
    is_adjusted: bool


def field_records(film: Film, budget: str, gross: str, country: str) -> list[Record]:
    """The records in the plain text of the infobox's fields, which have a figure a line."""
    records = [_budget(film, figure) for figure in _figures(budget)]
    records += [_gross(film, figure, country) for figure in _figures(gross)]
    groups: dict[tuple[str, str | None], list[Record]] = {}
    for record in records:
        if not record.problem:
            groups.setdefault((record.variable, record.currency), []).append(record)
    usable = [record for group in groups.values() for record in _reconciled(group)]
    return usable + [record for record in records if record.problem]


def _budget(film: Film, figure: _QualifiedAmount) -> Record:
    record = _checked(amount_record(film, "budget", figure.amount), figure)
    if not record.problem and _NOT_THIS_BUDGET.search(figure.qualifier):
        return set_aside(record, f"not this film's production budget ({figure.qualifier[:80]})")
    return record


def _gross(film: Film, figure: _QualifiedAmount, country: str) -> Record:
    record = _checked(gross_record(film, figure.amount, figure.qualifier, WORLDWIDE), figure)
    is_foreign = record.currency != "USD" or (country and not _NORTH_AMERICA.search(country))
    says_only_domestic = not re.search(r"U\.?S|States|America", figure.qualifier, re.IGNORECASE)
    if record.variable == DOMESTIC and is_foreign and says_only_domestic and not record.problem:
        return set_aside(record, "the domestic gross of another country")
    return record


def _checked(record: Record, figure: _QualifiedAmount) -> Record:
    record = record._replace(text=figure.wording)
    if figure.is_adjusted:
        return set_aside(record, f"{record.variable} is adjusted for inflation")
    if not record.problem and record.currency is None:
        return set_aside(record, f"{record.variable} names no currency")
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


def _figures(field: str) -> Iterator[_QualifiedAmount]:
    heading = ""
    for line in _lines(field):
        if line.endswith(":"):
            heading = line
            continue
        label, _, rest = line.rpartition(": ") if ": " in line.partition("(")[0] else ("", "", line)
        brackets = _BRACKETS.findall(rest)
        others = [text for text in brackets if _HAS_AMOUNT.search(text)]
        remarks = [text for text in brackets if text not in others]
        amount, trailing = _split(" ".join(_BRACKETS.sub(" ", rest).split()))
        qualifier = " ".join(filter(None, [heading, label, trailing, *remarks]))
        # The remarks go along because one may name the currency.
        remarked = amount + "".join(f" ({remark})" for remark in remarks)
        yield _QualifiedAmount(
            remarked, qualifier, line, bool(_ADJUSTED.search(f"{amount} {qualifier}"))
        )
        # A figure in brackets is the same sum in another currency, or in another year's money.
        for other in others:
            amount, trailing = _split(re.sub(r"^(?:equivalent to|or) ", "", other))
            is_adjusted = bool(_ADJUSTED.search(f"{other} {qualifier}")) or (
                bool(re.search(r"\bin \d{4}", trailing))
            )
            yield _QualifiedAmount(amount, f"{qualifier} {trailing}".strip(), line, is_adjusted)


def _split(text: str) -> tuple[str, str]:
    """An amount, and the words after it."""
    first_words = re.search(r" (?:in|as of) ", text)
    if first_words and re.search(r"\d|\}", text[: first_words.start()]):
        amount, trailing = _split(text[: first_words.start()])
        return amount, (trailing + text[first_words.start() :]).strip()
    found = _TRAILING_WORDS.fullmatch(text)
    return (found[1], found[2]) if found else (text, "")


def _lines(field: str) -> list[str]:
    lines: list[str] = []
    tidied = (" ".join(line.split()).lstrip("*•# ") for line in field.splitlines())
    written = [line for line in tidied if not _UNKNOWN.fullmatch(line)]
    # A list that opens with a label, such as "Japan", puts each label above its figure.
    labels_lead = len(written) > 1 and bool(_LABEL.fullmatch(written[0]))
    for line in written:
        if labels_lead and _LABEL.fullmatch(line):
            lines.append(f"{line}:")
            continue
        # A break before "million" or before a remark does not start a new figure.
        continues = re.match(rf"\(|{_SCALE}\b|[-\u2013]", line, re.IGNORECASE) or not (
            re.search(r"\d", line) or line.endswith(":") or line == "or"
        )
        if lines and continues:
            lines[-1] = f"{lines[-1]} {line}"[: 2 * LONGEST_TEXT]
        elif line != "or":
            lines.append(line[: 2 * LONGEST_TEXT])
    parts = (part.strip() for line in lines for part in _ALTERNATIVES.split(line))
    return [part.removeprefix("or ").removesuffix(" or") for part in parts if part]
