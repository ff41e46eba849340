"""Titles: mended, reduced to what sources spell alike, and compared."""

import html
import re
import unicodedata
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii"
_COUNTED = "one two three four five six seven eight nine ten eleven twelve thirteen"
_USUAL_FORM = {
    **{
        word: str(number)
        for series in (_ROMAN, _COUNTED)
        for number, word in enumerate(series.split(), 1)
    },
    **{"doctor": "dr", "mister": "mr", "saint": "st", "versus": "vs", "brothers": "bros"},
    **dict.fromkeys(["the", "a", "an", "and"], ""),
}
_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "'": "", "\N{RIGHT SINGLE QUOTATION MARK}": ""}
)
_ACCENT = re.compile("[\u0300-\u036f]")
_SUPERSCRIPT = re.compile("(?=[¹²³¼½¾⅓])")
_WORD = re.compile(r"\d+|[^\W\d_]+")
_COUNTERS = {"part", "pt", "episode", "ep", "volume", "vol", "chapter"}
_LINKS = {"of", "in", "to", "on", "for", "at", "is", "with", "me", "my", "you", "movie"}
_LINKS |= {"de", "la", "le", "el", "les"}
_INITIAL_DOT = re.compile(r"(?<=\b[^\W\d])\.(?=[^\W\d]\b)")
_REISSUE = r"re-?(?:release|issue)|anniversary|remaster|restor|special edition|director'?s cut"
_EDITION = re.compile(
    rf"\s*\([^()]*(?:{_REISSUE}|imax|3-?d)[^()]*\)$"
    rf"|[\s:-]+(?:(?:in |an imax )?3-?d(?: experience)?|imax|(?:\d+\w* )?(?:{_REISSUE})\w*)$"
)
_YEAR = re.compile(r"(?<=.)\((?:[^()]*\b)?(?:18|19|20)\d\d(?: film|/[ivx]+)?\)$|\(film\)$")
_TRAILING_ARTICLE = re.compile(r"(.+), (les?|la|l|el|los|las|il|der|die|das)$")
_PARTS = re.compile(r":| - |[()/\N{EN DASH}\N{EM DASH}]")


class Likeness(IntEnum):
    """How alike two titles are, in points of evidence."""

    UNLIKE = 0
    RELATED = 3
    ALIKE = 5
    SAME = 8


class Title(NamedTuple):
    key: str
    words: tuple[str, ...]
    text: str
    is_edition: bool
    """It was marked as 3D, IMAX or a re-release."""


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
    plain = _EDITION.sub("", text) or text
    if plain.endswith(")"):
        text = _YEAR.sub("", plain).strip() if plain == text else text
        plain = _EDITION.sub("", _YEAR.sub("", plain).strip()) or plain
    if ", " in plain:
        plain = _TRAILING_ARTICLE.sub(r"\2 \1", plain)
    words = _words(plain) or (plain.replace(" ", ""),)
    return Title("".join(words), words, plain, len(plain) < len(text) - 1)


def _words(text: str) -> tuple[str, ...]:
    given = _WORD.findall(_INITIAL_DOT.sub("", text.replace("'", "")))
    # Nine and 9 are two films of one year.
    if len(given) == 1:
        return tuple(given)
    words = [usual for word in given if (usual := _USUAL_FORM.get(word, word))] or given
    if _COUNTERS.isdisjoint(words):
        return tuple(words)
    following = [*words[1:], ""]
    return tuple(
        word
        for word, after in zip(words, following, strict=True)
        if not (word in _COUNTERS and after.isdigit())
    )


def telling_words(title: Title) -> set[str]:
    return {word for word in title.words if word not in _LINKS and not word.isdigit()}


def likeness(one: Title, other: Title) -> Likeness:
    if one.key == other.key:
        return Likeness.SAME
    mine, theirs = telling_words(one), telling_words(other)
    found = _likeness_of_words(one, other, mine, theirs)
    if not found or (numbers := _numbers(one)) == (other_numbers := _numbers(other)):
        return found
    # Rocky II is neither Rocky III nor Rocky, but some lists number a sequel that has a name.
    is_sequel = (numbers and other_numbers) or (mine == theirs and len(mine) < 3)
    return Likeness.UNLIKE if is_sequel else Likeness.RELATED


def _likeness_of_words(one: Title, other: Title, mine: set[str], theirs: set[str]) -> Likeness:
    if fuzz.ratio(one.key, other.key) >= 85:
        return Likeness.ALIKE
    if one.key == _initials(other) or other.key == _initials(one):
        return Likeness.ALIKE
    shared, fewer = len(mine & theirs), min(len(mine), len(theirs))
    if not shared and one.key not in other.key and other.key not in one.key:
        return Likeness.UNLIKE
    if shared == fewer > 1 or one.key in _parts(other) or other.key in _parts(one):
        return Likeness.ALIKE
    if 2 * shared > fewer or _parts(one) & _parts(other):
        return Likeness.RELATED
    return Likeness.UNLIKE


def _initials(title: Title) -> str | None:
    if len(title.words) < 3:
        return None
    return "".join(word if word.isdigit() else word[0] for word in title.words)


def _numbers(title: Title) -> set[str]:
    """A first part often goes without its number."""
    return {word for word in title.words if word.isdigit()} - {"1"}


def _parts(title: Title) -> set[str]:
    """The keys of its main title and subtitles, and of what follows its maker's name."""
    parts = [*_PARTS.split(title.text), *re.split(r"'s? ", title.text, maxsplit=1)[1:]]
    return {"".join(_words(part)) for part in parts} - {""}
