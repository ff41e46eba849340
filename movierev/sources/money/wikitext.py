"""The film infobox in an article's wikitext, and its values as the plain text a reader sees."""

import re
from decimal import Decimal
from typing import TYPE_CHECKING

from movierev.errors import MovierevError
from movierev.sources.money.currencies import SHARED_SIGNS, currency_code, linked_currency
from movierev.sources.money.figures import HAS_AMOUNT

if TYPE_CHECKING:
    from mwparserfromhell.nodes import Node, Template
    from mwparserfromhell.wikicode import Wikicode

# Without its references an infobox has about 2,000 characters and nests 3 deep.
LONGEST_INFOBOX = 20_000
DEEPEST_TEMPLATE = 12

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_REFERENCE = re.compile(
    r"<ref\b[^<>]*/ *>|<ref\b[^<>]*>(?:(?!<ref\b).)*?</ref *>", re.DOTALL | re.IGNORECASE
)
# Most footnotes give sources, but these words in one say that the figure is not the film's whole.
_NARROWING_NOTE = re.compile(
    r"\b(?:shared (?:with|between)|(?:both|two|three) (?:films|movies|parts|volumes)"
    r"|(?:combined|joint|shared) (?:production )?budget)\b|^[\w .&/]{2,30} only\.?$",
    re.IGNORECASE,
)
_OPENING = re.compile(r"\{\{\s*(?:template:)?infobox[ _]+(?:film|movie)\s*(?=[|}])", re.IGNORECASE)
_NOTES = re.compile(
    r"efn.*|sfn.*|refn|r|rp|ref|ref label|note|notetag|#tag:ref|cite.*|citation.*|cn|fact|harv.*"
    r"|better.*|cbignore|dead link|webarchive|clarify|dubious|failed verification|unreliable.*"
    r"|update.*|verify.*|when|as of|increase|decrease"
)
_LISTS = re.compile(r"plain ?list|flat ?list|unbulleted list|ubl|ublist|ubil|hlist|bulleted list")
_WRAPPERS = re.compile(
    r"small(?:er)?|big|no ?wrap|nobr|nobold|format ?price|circa|c\."
    r"|estimation|estimated?|est\.?|approx\.?|flag(?:country|u)?|(?:citation needed|cn) span"
)
_CHARACTERS = {
    **dict.fromkeys(("nbsp", "space", "spaces", "thinsp", "nbs"), " "),
    **dict.fromkeys(("ndash", "endash", "en dash", "snd", "spnd", "dash", "\u2013"), "\u2013"),
    **dict.fromkeys(("br", "break", "clear", "-"), "\n"),
}
_RUPEE_UNITS = {"k": "thousand", "l": "lakh", "m": "million", "c": "crore", "b": "billion"}
_TERM = r"[0-9]{1,15}(?:\.[0-9]{1,6})?"


def infobox_values(wikitext: str, names: tuple[str, ...]) -> dict[str, str]:
    """The named parameters of the first film infobox, with a line for each item of a list."""
    import mwparserfromhell
    from mwparserfromhell.parser import ParserError

    source = _infobox_source(_REFERENCE.sub(_reference, _COMMENT.sub("", wikitext)))
    source = re.sub(r"<(sup|s|del)>[^<>]*</\1>", "", source, flags=re.IGNORECASE)
    # Unclosed tags make the parser backtrack, and only a line break matters here.
    source = re.sub(r"</? ?(?:br|li|p|div)\b[^<>]*>", "\n", source, flags=re.IGNORECASE)
    source = re.sub(r"</?[a-zA-Z][^<>]*>|'{2,}", "", source).replace("<", "&lt;")
    if source.count("[[") - source.count("]]") + source.count("{|") > DEEPEST_TEMPLATE:
        raise MovierevError("The film infobox has unbalanced brackets.")
    try:
        found = mwparserfromhell.parse(source, skip_style_tags=True).filter_templates(False)
        if not found or not _OPENING.match(str(found[0])):
            raise MovierevError("The film infobox has unbalanced brackets.")
        values = {str(each.name).strip().lower(): each.value for each in found[0].params}
        return {name: _field(values[name]) for name in names if name in values}
    except (ParserError, RecursionError):
        raise MovierevError("The film infobox has unbalanced brackets.") from None


def _reference(found: re.Match[str]) -> str:
    """One that belongs to a group is a footnote, and no citation."""
    tag, _, text = found[0].partition(">")
    return _remark(text.rpartition("<")[0]) if "group" in tag else ""


def _remark(note: str) -> str:
    """What a footnote says of the figure before it. One with sums of its own is about those."""
    found = _NARROWING_NOTE.search(note.strip())
    return f" ({found[0]})" if found and not HAS_AMOUNT.search(note) else ""


def _infobox_source(wikitext: str) -> str:
    opening = _OPENING.search(wikitext)
    if not opening:
        raise MovierevError("The article has no film infobox, so it may not be about a film.")
    source = wikitext[opening.start() :][:LONGEST_INFOBOX]
    depth = 0
    for braces in re.finditer(r"\{\{|\}\}", source):
        depth += 1 if braces[0] == "{{" else -1
        if depth > DEEPEST_TEMPLATE:
            raise MovierevError(f"The film infobox nests more than {DEEPEST_TEMPLATE} templates.")
        if depth == 0:
            return source[: braces.end()]
    raise MovierevError(f"The film infobox does not end within {LONGEST_INFOBOX:,} characters.")


def _field(code: "Wikicode") -> str:
    """A field whose only amount is in markup that shows nothing stays in view, to be refused."""
    text, source = _plain(code).strip(), " ".join(str(code).split())
    hides_amount = not re.search(r"\d", text) and HAS_AMOUNT.search(source.replace("&nbsp;", " "))
    return "{" + re.sub(r"[][()]", " ", source) + "}" if hides_amount else text


def _plain(code: "Wikicode") -> str:
    return "".join(map(_node, code.nodes))


def _node(node: "Node") -> str:
    from mwparserfromhell import nodes

    if isinstance(node, nodes.Template):
        return _template(node)
    if isinstance(node, nodes.Wikilink):
        if re.match(r"\s*(?:file|image):", str(node.title), re.IGNORECASE):
            return ""
        return linked_currency(str(node.title), _plain(node.text or node.title))
    if isinstance(node, nodes.ExternalLink):
        return _plain(node.title) if node.title else ""
    if isinstance(node, nodes.HTMLEntity):
        return str(node.normalize())
    return "" if isinstance(node, nodes.Tag) else str(node)


def _template(template: "Template") -> str:
    written = " ".join(_plain(template.name).replace("_", " ").split())
    name = written.lower()
    if _NOTES.fullmatch(name) and not name.endswith(" span"):
        is_footnote = name.startswith(("efn", "refn", "notetag", "#tag:ref")) and template.has("1")
        return _remark(_plain(template.get("1").value)) if is_footnote else ""
    given = [_plain(each.value).strip() for each in template.params if each.name.strip().isdigit()]
    first, second, *_ = [*given, "", ""]
    if name in ("film date", "filmdate", "start date"):
        return _dates(given)
    if name in _CHARACTERS:
        return _CHARACTERS[name]
    if _LISTS.fullmatch(name):
        return "\n" + "\n".join(given) + "\n"
    if name in ("abbr", "tooltip"):
        return first + _remark(second)
    if _WRAPPERS.fullmatch(name):
        return f" {first}" if name.startswith("small") else first
    if name.startswith("formatnum:"):
        return written.partition(":")[2].strip()
    if name.startswith("#expr:"):
        return _sum(name.partition(":")[2]) or "{expression}"
    if name in ("inrconvert", "inr convert") and second in ("", *_RUPEE_UNITS):
        return f" INR {first} {_RUPEE_UNITS.get(second, '')}"
    if name == "currency":
        code = second or (_plain(template.get("code").value) if template.has("code") else "USD")
        amount = _plain(template.get("amount").value) if template.has("amount") else first
        return f" {code.strip().upper()} {amount.strip()}"
    if written in SHARED_SIGNS:
        return f" {written}{first}"
    if currency := currency_code(written) or currency_code(written.upper()):
        return f" {currency} {first}"
    amounts = [" ".join(text.split()) for text in given if HAS_AMOUNT.search(text)]
    if template.has("date") or template.has("reason"):
        # A tag that asks for a source shows only the text that it is wrapped around.
        return first if amounts else ""
    # Left in view, so that the figure beside it is refused rather than misread.
    return f"{{{name}}}" + "".join(f" {{{text}}}" for text in amounts if name != "inflation")


def _dates(given: list[str]) -> str:
    """{{Film date}} has a year, month, day and place for each release."""
    releases = ([*given[start : start + 4], "", "", ""][:4] for start in range(0, len(given), 4))
    return "".join(
        f"\n{year}-{month:0>2}-{day:0>2}" + (f" ({place})" if place else "")
        for year, month, day, place in releases
        if all(map(str.isdigit, (year, month, day)))
    )


def _sum(expression: str) -> str | None:
    """Editors add up territories with #expr, as in "123+13.3 round 0"."""
    compact = "".join(expression.split())
    found = re.fullmatch(rf"({_TERM}(?:\+{_TERM}){{0,50}})(?:round(-?[0-9]))?", compact)
    if not found:
        return None
    total = sum(map(Decimal, found[1].split("+")), Decimal())
    if found[2]:
        total = total.quantize(Decimal(1).scaleb(-int(found[2])), "ROUND_HALF_UP")
    return f"{total:f}"
