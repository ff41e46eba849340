"""A page's text, with the costly views of it built only when a parser asks for them."""

import json
import re
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from movierev.errors import MovierevError
from movierev.sources.records import Record

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag

# Real pages nest about 40 deep, and selectors take time in the square of the depth.
DEEPEST_NESTING = 200

_NEXT_DATA = re.compile(r"""id=["']?__NEXT_DATA__[^<>]{0,200}>""")
_TITLE = re.compile(r"<title[^<>]{0,200}>([^<]{0,500})", re.IGNORECASE)


class LayoutRecords(NamedTuple):
    """What a parser made of a page whose layout it knows."""

    layout: str
    records: list[Record]


class Markup:
    """One HTML page."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def soup(self) -> "BeautifulSoup":
        from bs4 import BeautifulSoup, ParserRejectedMarkup

        try:
            # The prefix stops warnings that the text looks like a file name or like XML.
            soup = BeautifulSoup("<!DOCTYPE html>" + self.text, "lxml")
        except ParserRejectedMarkup:
            raise MovierevError("The file is not readable as HTML.") from None
        level: list[Tag] = [soup]
        for _ in range(DEEPEST_NESTING):
            level = [child for tag in level for child in children(tag)]
        if level:
            raise MovierevError(f"The page nests more than {DEEPEST_NESTING} elements deep.")
        return soup

    @cached_property
    def next_data(self) -> Any:
        """The data embedded in IMDb's current pages, or None where it is absent or broken."""
        opening = _NEXT_DATA.search(self.text)
        if not opening:
            return None
        return read_json(self.text[opening.end() : self.text.find("</script", opening.end())])

    @cached_property
    def title(self) -> str:
        from html import unescape

        found = _TITLE.search(self.text)
        return " ".join(unescape(found[1]).split()) if found else ""

    def attribute(self, selector: str, name: str) -> str:
        return attribute(self.soup.select_one(selector), name)

    @cached_property
    def address(self) -> str:
        """The address that the page gives for itself."""
        canonical = self.attribute("link[rel=canonical]", "href")
        return canonical or self.attribute("meta[property='og:url']", "content")


def read_json(text: str) -> Any:
    """The value, or None if the text is not JSON. Editors that re-indent a page break strings."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def dig(data: Any, *path: str | int) -> Any:
    """The value at a path in JSON, or None if any step is missing."""
    for step in path:
        if isinstance(step, str) and isinstance(data, dict):
            data = data.get(step)
        elif isinstance(step, int) and isinstance(data, list) and step < len(data):
            data = data[step]
        else:
            return None
    return data


def dig_text(data: Any, *path: str | int) -> str:
    value = dig(data, *path)
    return " ".join(value.split()) if isinstance(value, str) else ""


def dig_list(data: Any, *path: str | int) -> list[Any]:
    value = dig(data, *path)
    return value if isinstance(value, list) else []


def words(tag: "Tag | None") -> str:
    """An element's text with single spaces; empty if there is no element."""
    return " ".join(tag.get_text().split()) if tag else ""


def own_words(tag: "Tag | None") -> str:
    """An element's text without that of the elements inside it."""
    from bs4.element import NavigableString

    parts = [part for part in tag.contents if type(part) is NavigableString] if tag else []
    return " ".join("".join(map(str, parts)).split())


def attribute(tag: "Tag | None", name: str) -> str:
    return str(tag.get(name) or "").strip() if tag else ""


def children(tag: "Tag") -> "list[Tag]":
    from bs4 import Tag

    return [child for child in tag.contents if isinstance(child, Tag)]
