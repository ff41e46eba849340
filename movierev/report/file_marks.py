"""The mark in each file that movierev writes, which tells its kind and whether it was edited."""

import hashlib
import re
import struct
import zlib
from typing import NamedTuple

_MARK = re.compile(rb"Written by movierev: kind=(\S+) sha256=[0-9a-f]{64}")
_COMMENTS = {
    "html": b"\n<!-- %s -->\n",
    "svg": b"<!-- %s -->\n",
    "md": b"\n<!-- %s -->\n",
    "tex": b"%% %s\n",
    "pdf": b"%% %s\n",
}
# Where a format fixes how a file ends, the mark goes before that.
_ENDINGS = {"pdf": b"startxref", "png": b"\0\0\0\0IEND"}

# The pages of 0.1.0 have no mark. They are known by their last lines, and by lacking this tag.
_SINCE_MARKS = b'<meta name="generator"'
_UNMARKED_REPORT = re.compile(
    rb"^(?:<pre>)?movierev (report|compare|choices) [^<]*</pre>\n</main>\n"
    rb"<footer>Made with movierev 0\.1\.0, [^<]*</footer>\n</body>\n</html>\Z",
    re.MULTILINE,
)
_UNMARKED_STUDY = re.compile(rb'^<script>\nconst study = \{.*?"id": "([0-9a-f]{12})"', re.MULTILINE)


class Mark(NamedTuple):
    kind: str
    edited: bool


def marked(content: bytes, form: str, kind: str) -> bytes:
    """`content` with a comment that no viewer shows. `form` is the format's usual suffix."""
    text = f"Written by movierev: kind={kind} sha256={hashlib.sha256(content).hexdigest()}"
    place = content.rfind(_ENDINGS[form]) if form in _ENDINGS else len(content)
    return content[:place] + _comment(text.encode(), form) + content[place:]


def mark_of(content: bytes, form: str) -> Mark | None:
    if form not in _ENDINGS:
        # Git on Windows changes line endings, which is no edit.
        content = content.replace(b"\r\n", b"\n")
    if not (found := list(_MARK.finditer(content))):
        return None
    kind = found[-1][1].decode(errors="replace")
    before, _, after = content.rpartition(_comment(found[-1][0], form))
    return Mark(kind, edited=marked(before + after, form, kind) != content)


def kind_of_unmarked_page(content: bytes) -> str | None:
    """The kind of a page that version 0.1.0 wrote."""
    if _SINCE_MARKS in content:
        return None
    if report := _UNMARKED_REPORT.search(content):
        return report_kind(report[1].decode().replace("report", "evaluate"))
    study = _UNMARKED_STUDY.search(content)
    return study_page_kind(study[1].decode()) if study else None


def report_kind(study: str) -> str:
    return f"report:{study}"


def study_page_kind(study_id: str) -> str:
    return f"study-page:{study_id}"


def _comment(text: bytes, form: str) -> bytes:
    if form != "png":
        return _COMMENTS[form] % text
    chunk = b"tEXtComment\0" + text
    return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
