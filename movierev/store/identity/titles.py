"""Titles: mended, reduced to what sources spell alike, and compared."""

import html
import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache

from rapidfuzz import fuzz

_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii"
_COUNTED = "one two three four five six seven eight nine ten eleven twelve thirteen"
_NUMERALS = {
    word: str(number)
    for series in (_ROMAN, _COUNTED)
    for number, word in enumerate(series.split(), 1)
}
_USUAL_FORM = {
    **{"doctor": "dr", "mister": "mr", "saint": "st", "versus": "vs", "brothers": "bros"},
    **dict.fromkeys(["the", "a", "an", "and"], ""),
}
_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "\N{RIGHT SINGLE QUOTATION MARK}": "'"}
)
_ACCENT = re.compile("[\u0300-\u036f]")
_SUPERSCRIPT = re.compile("(?=[¹²³¼½¾⅓])")
_WORD = re.compile(r"\d+|[^\W\d_]+")
_COUNTERS = {"part", "pt", "episode", "ep", "volume", "vol", "chapter"}
_LINKS = {"of", "in", "to", "on", "for", "at", "is", "with", "i", "me", "my", "you", "movie"}
_LINKS |= {"de", "la", "le", "el", "les"}
_INITIAL_DOT = re.compile(r"(?<=\b[^\W\d])\.(?=[^\W\d]\b)")
_REISSUE = r"re-?(?:release|issue)|anniversary|remaster|restor|special edition|director'?s cut"
_REISSUE += r"|(?:3-?d|imax) release|extended (?:cut|edition|version)"
_EDITION_WORD = re.compile(rf"{_REISSUE}|imax|3-?d")
# Copied from Box Office Mojo, the year or jubilee follows the title without a space.
_OCCASION = r"(?:(?:19\d|20[0-3])\d|(?:100|\d\d?)(?:st|nd|rd|th|[ -]years?)) "
_EDITION = re.compile(
    rf"\s*\([^()]*(?:{_REISSUE}|imax|3-?d)[^()]*\)$"
    r"|[\s:-]+(?:(?:in |an imax )?3-?d(?: experience| double feature)?|imax)$"
    rf"|(?:[\s:-]+|(?<=.)[\s:-]*{_OCCASION})(?:{_REISSUE})\w*(?: (?:edition|(?:re-?)?release))?$"
)
_YEAR = re.compile(r"(?<=.)\((?:[^()]*\b)?(?:18|19|20)\d\d(?: film|/[ivx]+)?\)$|\(film\)$")
_TRAILING_ARTICLE = re.compile(r"(.+), (les?|la|l|el|los|las|il|der|die|das)$")
_SUMMARIES = {"total", "totals", "grandtotal", "subtotal", "sum", "average", "mean", "median"}
_POSSESSIVE = re.compile("'s? ")
_PARTS = re.compile(r":| - |[()/\N{EN DASH}\N{EM DASH}]")


class Likeness(IntEnum):
    """How alike two titles are, in points of evidence."""

    UNLIKE = 0
    RELATED = 3
    ALIKE = 5
    SAME = 8


@dataclass
class Title:
    key: str
    words: tuple[str, ...]
    text: str
    is_edition: bool
    """It was marked as 3D, IMAX or a re-release."""

    @cached_property
    def telling_words(self) -> set[str]:
        return {word for word in self.words if not word.isdigit()} - _LINKS

    @cached_property
    def parts(self) -> set[str]:
        """The keys of its main title and subtitles, and of what follows its maker's name."""
        parts = [*_PARTS.split(self.text), *_POSSESSIVE.split(self.text, maxsplit=1)[1:]]
        return {"".join(_words(part)) for part in parts} - {""} if len(parts) > 1 else {self.key}

    @property
    def is_summary(self) -> bool:
        """Whether it may be the label of a spreadsheet's row of totals."""
        return self.key in _SUMMARIES


def mend(title: str) -> str:
    """Undo double encoding and HTML's escapes."""
    if title.isascii():
        return html.unescape(title) if ";" in title else title
    import ftfy

    return ftfy.fix_text(title, uncurl_quotes=False, fix_character_width=False)


@lru_cache(maxsize=1 << 16)
def read_title(given: str) -> Title:
    text = mend(given).casefold().strip()
    if not text.isascii():
        spaced = _SUPERSCRIPT.sub(" ", text)
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", spaced)).translate(_LETTERS)
    plain = _without_edition(text)
    if plain.endswith(")"):
        text = _YEAR.sub("", plain).strip() if plain == text else text
        plain = _without_edition(_YEAR.sub("", plain).strip())
    if ", " in plain:
        plain = _TRAILING_ARTICLE.sub(r"\2 \1", plain)
    words = _words(plain) or (plain.replace(" ", ""),)
    return Title("".join(words), words, plain, len(plain) < len(text) - 1)


def _without_edition(text: str) -> str:
    return (_EDITION.sub("", text) or text) if _EDITION_WORD.search(text) else text


def _words(text: str) -> tuple[str, ...]:
    given = _WORD.findall((_INITIAL_DOT.sub("", text) if "." in text else text).replace("'", ""))
    words = [usual for word in given if (usual := _USUAL_FORM.get(word, word))] or given
    # Nine and 9 are two films of one year, and "I" is mostly no numeral.
    if len(words) > 1:
        words = [
            word if word == "i" and before not in _COUNTERS else _NUMERALS.get(word, word)
            for before, word in zip(["", *words], words, strict=False)
        ]
        words[-1] = _NUMERALS.get(words[-1], words[-1])
    if _COUNTERS.isdisjoint(words):
        return tuple(words)
    following = [*words[1:], ""]
    return tuple(
        word
        for word, after in zip(words, following, strict=True)
        if not (word in _COUNTERS and after.isdigit())
    )


def likeness(one: Title, other: Title) -> Likeness:
    if one.key == other.key:
        return Likeness.SAME
    mine, theirs = one.telling_words, other.telling_words
    found = _likeness_of_words(one, other, mine, theirs)
    if not found:
        return found
    numbers, other_numbers = _numbers(one), _numbers(other)
    # A first part often goes without its number.
    if numbers ^ other_numbers <= {"1"}:
        return found
    # Rocky II is neither Rocky III nor Rocky, but some lists number a sequel that has a name.
    if numbers - other_numbers and other_numbers - numbers:
        return Likeness.UNLIKE
    if mine != theirs:
        return Likeness.RELATED
    return found if ":" in one.text and ":" in other.text else Likeness.UNLIKE


def _likeness_of_words(one: Title, other: Title, mine: set[str], theirs: set[str]) -> Likeness:
    if fuzz.ratio(one.key, other.key) >= 85:
        return Likeness.ALIKE
    if one.key == _initials(other) or other.key == _initials(one):
        return Likeness.ALIKE
    shared, fewer = len(mine & theirs), min(len(mine), len(theirs))
    if not shared and one.key not in other.key and other.key not in one.key:
        return Likeness.UNLIKE
    # Two words that a long title has in the other order are there by chance.
    orders = {tuple(sorted(mine & theirs, key=title.words.index)) for title in (one, other)}
    is_chance = shared == 2 and len(mine ^ theirs) > 1 and len(orders) > 1
    if (shared == fewer > 1 and not is_chance) or one.key in other.parts or other.key in one.parts:
        return Likeness.ALIKE
    if 2 * shared > fewer or one.parts & other.parts:
        return Likeness.RELATED
    return Likeness.UNLIKE


def _initials(title: Title) -> str | None:
    if len(title.words) < 3:
        return None
    return "".join(word if word.isdigit() else word[0] for word in title.words)


def _numbers(title: Title) -> set[str]:
    return {word for word in title.words if word.isdigit()}
