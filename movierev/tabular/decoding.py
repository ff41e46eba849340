"""The one place where bytes become text."""

from typing import NamedTuple

from movierev.errors import MovierevError

# Tried in order, after a byte order mark. Statistical detectors do worse on tables, which have too
# few letters outside ASCII: they read a column of £ as Polish or Russian. A page's own declaration
# is not trusted, because a page that was saved again often keeps its former one.
_USUAL_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(content: bytes, encoding: str | None = None) -> Decoded:
    """The text of a file or reply. An `encoding` that is named must fit every byte."""
    if encoding is None:
        from bs4.dammit import UnicodeDammit

        found = UnicodeDammit(content, user_encodings=_USUAL_ENCODINGS)
        return Decoded(found.unicode_markup or "", found.original_encoding or "utf-8")
    try:
        return Decoded(content.decode(encoding).removeprefix("\ufeff"), encoding)
    except LookupError:
        raise MovierevError(f"{encoding!r} is no text encoding, such as utf-8 or cp1250.") from None
    except UnicodeError as error:
        raise MovierevError(f"It is not text in {encoding} ({error}).") from None
