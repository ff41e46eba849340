"""A figure as a file of SVG, PNG or PDF, or as an element of a page."""

import io
import re
from typing import TYPE_CHECKING, Any

from movierev.report.charts.style import THEMED, any_glyphs

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Without a date, the same figure gives the same bytes.
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_SETTINGS: Any = {"svg.hashsalt": "movierev", "pdf.fonttype": 42}

IMAGE_FORMATS = tuple(_METADATA)


def as_image(figure: "Figure", form: str) -> bytes:
    return _saved(figure, form, {})


def as_element(figure: "Figure", key: str) -> str:
    """SVG whose text is text and whose colours are the page's. `key` keeps its ids its own."""
    from lxml import etree

    settings = {"svg.fonttype": "none", "svg.hashsalt": key, "svg.image_inline": True}
    root = etree.fromstring(_saved(figure, "svg", settings, transparent=True))
    # Its style sheet would apply to the whole page.
    etree.strip_elements(root, "{*}metadata", "{*}style")
    etree.strip_tags(root, etree.Comment)
    for group in root.iter("{*}g"):
        group.attrib.pop("id", None)
    for element in root.iterfind(".//*[@style]"):
        element.set("style", re.sub("#[0-9a-f]{6}", _themed, element.get("style")))
    etree.cleanup_namespaces(root)
    return str(etree.tostring(root, encoding="unicode"))


def _themed(colour: re.Match[str]) -> str:
    return f"var(--{THEMED[colour[0]]})" if colour[0] in THEMED else colour[0]


def _saved(figure: "Figure", form: str, settings: dict[str, Any], **options: Any) -> bytes:
    import matplotlib

    saved = io.BytesIO()
    with matplotlib.rc_context(_SETTINGS | settings), any_glyphs():
        figure.savefig(saved, format=form, dpi=200, metadata=_METADATA[form], **options)
    return saved.getvalue()
