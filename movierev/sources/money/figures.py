"""The figures in an infobox's field, each with the words that say what it is a figure of."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from movierev.errors import MovierevError
from movierev.sources.money.amounts import LONGEST_TEXT, Amount, parse_amount
from movierev.sources.money.currencies import CODES, currency_code

SEVERAL_FILMS = re.compile(
    r"\b(?:films|movies|parts?|shared|combined|both|trilogy|series|together|each|apiece|sequels?"
    r"|per (?:film|movie)|back.to.back)\b",
    re.IGNORECASE,
)
WORLDWIDE_WORDS = re.compile(r"world ?wide|global", re.IGNORECASE)

_SCALE = r"(?:thousand|million|billion|crore|lakh)s?"
_CODE = "|".join([*sorted(CODES), "RMB", "DM", r"Rs\.?", r"kr\.?"])
_MARK = rf"(?:(?:\b[A-Z]{{1,3}}|U\.S\.)?[$£€¥\uffe5₹₩]|\b(?:{_CODE}))"
HAS_AMOUNT = re.compile(rf"{_MARK} ?[\d{{]|\d ?(?i:{_SCALE})|\d,\d{{3}}|\{{inflation\}}")
_NUMBER = rf"(?:\d(?:[\d,.]*\d)?|\{{[^{{}}]*\}})\+?(?: ?(?i:{_SCALE}|m|bn|k)\b)?"
_AMOUNT = re.compile(
    rf"(?P<mark>(?:{_MARK} ?){{1,2}})?{_NUMBER}"
    rf"(?:(?:[-\u2013]| [-\u2013] | to ){_MARK}? ?{_NUMBER})?"
)
_UNIT = re.compile(
    r" (?!(?:in|as|at|for|from|each|per|or)\b)"
    r"(?:[A-Z]\w+ (?=(?i:dollar|franc|kron|lir|marks?\b|peso|pound|rupee|won|yen|yuan)))?"
    r"[^\W\d][\w.]*"
)
_WITH_MARKETING = re.compile(r"incl.*(?:marketing|advertising|p&a|promotion)", re.IGNORECASE)
_BRACKETS = re.compile(r"\(([^()]*)\)")
_FOOTNOTE = re.compile(r"\[(?:\w|(?:note |nb )?\d+|[^\[\]]*(?:needed|\?))\]")
_TRAILING_WORDS = re.compile(
    rf"(.*\d\+?(?: ?(?i:{_SCALE}|m|bn)\b)?)\.?,? "
    r"((?i:in |world|global|domestic|rental|gross|net|total|box office|as of|admission|ticket).*)"
)
_ALTERNATIVES = re.compile(r"(;| or | / |, (?=[$£€¥₹₩]))(?![^()]*\))")
# In "$30 or 35 million" and "between $30 and $35 million" the scale is that of both figures.
_TWO_ENDS = re.compile(
    rf"(?:\b[Bb]etween )?({_MARK} ?\d{{1,3}}(?:\.\d+)?)(?: or | and | ?/ ?)"
    rf"(?=(?:{_MARK} ?)?\d[\d.]* (?i:{_SCALE}))"
)
_LABEL = re.compile(r"[A-Z][A-Za-z ./&-]{1,60}")
_UNKNOWN = re.compile(r"[-\u2013\u2014?]*|n/?a|tb[ad]|unknown|not available", re.IGNORECASE)
_ADJUSTED = re.compile(
    r"equivalent to.*\bin (?:\d|\{)|inflation|(?<!un)adjusted|today"
    r"|\d{4} (?:U\.?S\.? )?(?:dollars|prices|value|money)",
    re.IGNORECASE,
)
# Words that tie a figure in brackets to the one before, and say nothing of either.
_CONVERSION = re.compile(
    r"\{[^{}]*\}|\b(?:equ(?:al|ivalent)(?: to| of)?|or|about|around|roughly|circa|over|at the time"
    r"|(?:when )?adjusted|(?:for )?inflation|today(?:'s)?|(?:U\.?S\.? )?dollars|USD|prices|value"
    r"|money|terms)\b",
    re.IGNORECASE,
)


class Figure(NamedTuple):
    """`own_words` are those of a sum in brackets that differs from the one before them."""

    amount: str
    qualifier: str
    wording: str
    is_adjusted: bool
    own_words: str = ""


def figures_in(field: str) -> Iterator[Figure]:
    """From a field's plain text, which has a figure a line."""
    heading = ""
    for line in _lines(field):
        if line.endswith(":") and not HAS_AMOUNT.search(line):
            heading = line
            continue
        label, _, rest = line.rpartition(": ") if ": " in line.partition("(")[0] else ("", "", line)
        amount, trailing = _split(" ".join(_BRACKETS.sub(" ", rest).split()))
        remarks, bracketed = [], []
        for bracket in _BRACKETS.findall(rest):
            if not HAS_AMOUNT.search(bracket):
                remarks.append(bracket)
                continue
            is_adjusted = bool(_ADJUSTED.search(bracket))
            for clause in re.split(r";|, ", bracket):
                sums, words = _sums_and_words(clause)
                is_dated = is_adjusted or bool(re.search(r"\bin \d{4}", words))
                bracketed += [Figure(text, words, line, is_dated) for text in sums]
                remarks += [words] if words and not sums else []
        said = " ".join(filter(None, [heading, label, trailing, *remarks]))
        # The remarks go along because one may name the currency.
        remarked = amount + "".join(f" ({remark})" for remark in remarks)
        first = Figure(remarked, said, line, bool(_ADJUSTED.search(f"{amount} {said}")))
        yield from _sharing_words(first, bracketed)


def _sharing_words(first: Figure, bracketed: list[Figure]) -> Iterator[Figure]:
    """The words of a sum in brackets hold for the first too, unless it is a different sum."""
    whole = _read(first.amount)
    said, others = [first.qualifier], []
    for figure in bracketed:
        other, words = _read(figure.amount), figure.qualifier
        differs = whole and other and whole.currency == other.currency and whole != other
        is_apart = (differs and not figure.is_adjusted) or WORLDWIDE_WORDS.search(first.qualifier)
        if not is_apart or SEVERAL_FILMS.search(words) or _WITH_MARKETING.search(words):
            said.append(words)
        others.append(figure._replace(own_words=words if is_apart else ""))
    shared = " ".join(filter(None, dict.fromkeys(said)))
    if first.amount or not others:
        yield first._replace(qualifier=shared)
    for figure in others:
        yield figure._replace(
            qualifier=f"{shared} {figure.own_words}".strip(),
            is_adjusted=figure.is_adjusted or first.is_adjusted,
        )


def _read(text: str) -> Amount | None:
    try:
        return parse_amount(text)
    except MovierevError:
        return None


def _sums_and_words(clause: str) -> tuple[list[str], str]:
    sums, words, position = [], "", 0
    for found in _AMOUNT.finditer(clause):
        if found.start() < position or not HAS_AMOUNT.search(found[0]):
            continue
        end = found.end()
        # "25 million Marks" ends in its unit, and in "$6 million US" the US may be no territory.
        unit = _UNIT.match(clause, end)
        if unit and (
            not found["mark"] or currency_code(unit[0]) or re.fullmatch(r" U\.?S\.?", unit[0])
        ):
            end = unit.end()
        sums.append(clause[found.start() : end])
        words, position = f"{words} {clause[position : found.start()]}", end
    words = _CONVERSION.sub(" ", f"{words} {clause[position:]}")
    return sums, " ".join(words.split()).strip(" :-\u2013\u2014/~≈=")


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
    tidied = (" ".join(line.split()).lstrip("*•# ") for line in _flat_brackets(field).splitlines())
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
    return [part for line in lines for part in _alternatives(line)]


def _flat_brackets(field: str) -> str:
    """With round brackets only, none of them inside another or across lines."""
    pieces = re.split(r"([()\[\]])", _FOOTNOTE.sub(" ", field))
    depth, flat = 0, [pieces[0]]
    for bracket, text in zip(pieces[1::2], pieces[2::2], strict=True):
        opens = bracket in "(["
        is_nested = depth > (0 if opens else 1)
        depth = max(depth + (1 if opens else -1), 0)
        flat.append("; " if is_nested else "(" if opens else ")")
        flat.append(text.replace("\n", " ") if depth else text)
    return "".join(flat)


def _alternatives(line: str) -> list[str]:
    """In "¥2.6 billion or $24 million (Japan)" the remark is on both."""
    pieces = _ALTERNATIVES.split(_TWO_ENDS.sub("\\1\u2013", line))
    parts = [part.strip().removeprefix("or ").removesuffix(" or") for part in pieces[::2]]
    for place in reversed(range(len(parts) - 1)):
        one, following = _read(parts[place]), _read(parts[place + 1])
        is_converted = one and following and one.currency != following.currency
        if one and "(" not in parts[place] and (is_converted or pieces[2 * place + 1] == " or "):
            remarks = _BRACKETS.findall(parts[place + 1])
            parts[place] += "".join(f" ({text})" for text in remarks if not HAS_AMOUNT.search(text))
    return [part for part in parts if part]
