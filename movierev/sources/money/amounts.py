"""Amounts of money as people write them. Every word must be understood, or the text is refused."""

import re
from decimal import Decimal
from typing import NamedTuple

from movierev.errors import MovierevError
from movierev.sources.money.currencies import (
    DOLLAR_ENDINGS,
    SHARED_SIGNS,
    currency_code,
    local_currencies,
)
from movierev.sources.records import Film, Record
from movierev.tabular.numbers import (
    NUMERAL,
    decimal_mark,
    exact_number,
    two_way_separator,
    ungrouped_number,
)

LONGEST_TEXT = 300

_POWERS = {
    **dict.fromkeys(("k", "thousand", "tsd"), 3),
    **dict.fromkeys(("lakh", "lakhs", "lac", "lacs"), 5),
    **dict.fromkeys(("m", "mm", "mn", "mln", "million", "millions", "mio", "millionen"), 6),
    **dict.fromkeys(("cr", "crore", "crores"), 7),
    **dict.fromkeys(("b", "bn", "billion", "billions", "mrd", "milliarden"), 9),
}
_GERMAN_SCALES = {"tsd", "mio", "millionen", "mrd", "milliarden"}
_RUPEE_POWERS = {5, 7}
_WIDEST_RANGE = 20
_SCALE = "|".join(sorted(_POWERS, key=len, reverse=True))

_FIGURE = re.compile(
    r"(?P<before>\D*?) ?"
    rf"(?P<digits>{NUMERAL})"
    r"(?:e(?P<exponent>[+-]?\d{1,2}))?\+?"
    rf"(?: ?(?P<scale>{_SCALE})(?![^\W\d])\.?)?"
    r"(?P<after>\D*)",
    re.IGNORECASE,
)
_WHOLE_DOLLARS = re.compile(r"\$([1-9][0-9]{0,2}(?:,[0-9]{3}){0,4})")
_RANGE = re.compile(r" ?[-\u2010-\u2015\u2212~] ?| to ")
_ROUGHLY = re.compile(
    r"^(?:[~≈>]|c\.|ca\.|(?:est|approx)\b\.?|(?:estimated|approximately|about|around|circa|over)\b)"
    r" ?|,? (?:est|estimated?|approx)\.?$",
    re.IGNORECASE,
)
_UPPER_LIMIT = re.compile(r"[<≤]|(?:under|less than|below|up to)\b", re.IGNORECASE)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf",? (?:as of )?(?:(?:\d\d? )?{_MONTH} (?:\d\d?, )?\d{{4}}|\d{{4}}-\d\d-\d\d)$|, \d{{4}}$",
    re.IGNORECASE,
)
_REMARK = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
_REMARK_ON_SCALE = re.compile(rf"(?:in )?(?:\S+ )?(?:{_SCALE}|thousands|'?000s?)", re.IGNORECASE)


class Amount(NamedTuple):
    """A sum, or a range of sums. `currency` is an ISO code, or None where the text names none."""

    low: float
    high: float
    currency: str | None


class _ScaledNumber(NamedTuple):
    number: Decimal
    power: int | None
    marks: list[str]


def parse_amount(text: str) -> Amount:
    """Read "$1.5 million", "£2-3m (estimated)", "₹130 crore", "237.000.000 $" and the like."""
    wording = " ".join(text.split())
    try:
        return _amount(wording)
    except ValueError as reason:
        raise MovierevError(f"{wording[:80]!r} is not a readable amount: {reason}.") from None


def amount_record(film: Film, variable: str, text: str, countries: str = "") -> Record:
    """The record of an amount with its wording, or with the reason that it cannot be read.

    `countries` are the film's, which say what a bare "¥", "£", "Rs" or "kr" is.
    """
    wording = " ".join(text.split())
    try:
        low, high, currency = _amount(wording, countries)
    except ValueError as reason:
        problem = f"{variable} is not a readable amount: {reason}"
        return Record(film, variable, text=wording[:LONGEST_TEXT], problem=problem)
    return Record(film, variable, low, currency, wording, value_high=high if high > low else None)


def _amount(wording: str, countries: str = "") -> Amount:
    # Tables hold tens of thousands of these, which need none of the slow steps below.
    if plain := _WHOLE_DOLLARS.fullmatch(wording):
        dollars = float(plain[1].replace(",", ""))
        return Amount(dollars, dollars, "USD")
    if len(wording) > LONGEST_TEXT:
        raise ValueError("it is too long")
    remarks = [(in_round or in_square).strip() for in_round, in_square in _REMARK.findall(wording)]
    if any(
        _REMARK_ON_SCALE.fullmatch(remark) and not re.search("[1-9]", remark) for remark in remarks
    ):
        raise ValueError("its scale stands in brackets")
    bare = " ".join(_REMARK.sub(" ", wording).split())
    bare = _ROUGHLY.sub("", _DATE.sub("", bare)).rstrip(".+*, ")
    if not re.search(r"\d", bare):
        raise ValueError("it has no figure")
    if _UPPER_LIMIT.match(bare):
        raise ValueError("it is only an upper limit")

    # The minus of an exponent is not a range.
    ends = [bare] if re.search(r"\de-\d", bare, re.IGNORECASE) else _RANGE.split(bare)
    if len(ends) > 2:
        raise ValueError("it has more than two figures")
    first, last = _figure(ends[0]), _figure(ends[-1])
    high = last.number.scaleb(last.power or 0)
    low = first.number.scaleb(first.power or 0)
    # "30-40 million" shares its scale, and "900,000-1.2 million" does not.
    if first.power is None and last.power:
        shared = first.number.scaleb(last.power)
        low = low if shared > high and low >= 10_000 else shared
    # "73-74,000" shares its thousands.
    elif first.power is None and low >= 1:
        while low * 1000 <= high:
            low *= 1000
    if low > high:
        raise ValueError("its range runs backwards")
    if high > low * _WIDEST_RANGE > 0:
        raise ValueError("the ends of its range are too far apart")

    currency = _currency(first.marks + last.marks, remarks, countries)
    if currency is None and last.power in _RUPEE_POWERS:
        raise ValueError("it counts in lakh or crore but names no currency")
    return Amount(float(low), float(high), currency)


def _figure(text: str) -> _ScaledNumber:
    found = _FIGURE.fullmatch(text)
    if not found:
        raise ValueError("it is not one figure or one range")
    before, after = found["before"].strip(), found["after"].strip()
    scale = (found["scale"] or "").lower()
    # English puts the sign first, so a sign after the figure marks another locale.
    is_continental = scale in _GERMAN_SCALES or (not scale and after.endswith(("$", "€")))
    digits = found["digits"]
    if found["exponent"]:
        mantissa = ungrouped_number(digits)
        number = mantissa and mantissa.scaleb(int(found["exponent"]))
    else:
        number = _number(digits, bool(scale), is_continental)
    if number is None:
        raise ValueError("its digits are grouped irregularly")
    return _ScaledNumber(number, _POWERS.get(scale), [mark for mark in (before, after) if mark])


def _number(digits: str, is_scaled: bool, is_continental: bool) -> Decimal | None:
    """Money has two decimal places at most, unless a scale follows: $1.234 billion."""
    if separator := two_way_separator(digits):
        if is_scaled:
            return exact_number(digits, "," if is_continental else ".")
        if is_continental or separator == ",":
            return exact_number(digits, "." if separator == "," else ",")
        raise ValueError("its point could mark decimals or thousands")
    # 1234,567 is more likely a slip in the grouping than a fraction.
    whole, _, fraction = digits.partition(",")
    if decimal_mark([digits]) == "," and len(fraction) > 2 and whole.isdigit() and whole != "0":
        return None
    return exact_number(digits, ".")


def _currency(marks: list[str], remarks: list[str], countries: str) -> str | None:
    stated = [currency_code(remark.removeprefix("in ")) for remark in remarks]
    if len(set(marks)) == 1 and not any(stated):
        local = local_currencies(marks[0].replace("\N{FULLWIDTH YEN SIGN}", "¥"), countries)
        if len(local) > 1:
            raise ValueError(f"{marks[0]!r} could be {' or '.join(local)}")
        if local:
            return local[0]
    for mark in marks:
        if currency_code(mark) is None:
            raise ValueError(f"{mark[:30]!r} is not a scale or the mark of one currency")
    named = {currency_code(mark) for mark in marks if mark.lower() not in SHARED_SIGNS}
    # "$5 million (AUD)" is not in US dollars, but "€5 million (USD)" makes no sense.
    named |= set(stated) - {None}
    if "$" in marks:
        # "(Canadian)" and "(NZ)" say which dollar, but "(ca)" is circa and "[A]" a footnote.
        names = [remark for remark in remarks if re.match("[A-Z].", remark)]
        spelled = (name + ending for name in names for ending in DOLLAR_ENDINGS)
        named |= set(map(currency_code, spelled)) - {None}
    signs = {currency_code(mark) for mark in marks if mark.lower() in SHARED_SIGNS}
    codes = named or signs
    if len(codes) > 1 or len(signs) > 1 or (codes == {"USD"} and signs - codes):
        raise ValueError("it names two currencies")
    if codes - signs and signs and codes & {"EUR", "GBP", "JPY", "INR"}:
        raise ValueError("it names two currencies")
    return codes.pop() if codes else None
