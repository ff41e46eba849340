"""What a researcher tells participants on the study page. All of it is plain text."""

import logging
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from movierev.errors import MovierevError
from movierev.names import split_names
from movierev.tabular.decoding import decode
from movierev.tabular.files import read_limited
from movierev.tabular.grid import plain_name

Text = str | os.PathLike[str] | None
Ends = str | Iterable[str] | Mapping[str, str | Sequence[str]] | None

_USUAL_ENDS = ("very low", "very high")
_LONGEST_FILE = 2**20
# A mistyped file name must not become the text that people consent to.
_FILE_NAME = re.compile(r"[^\s@]+\.[A-Za-z]{2,4}|.*\.(txt|md|docx?|odt|rtf|pdf)", re.IGNORECASE)
_NOT_PLAIN = re.compile(r"\A(%PDF|\{\\rtf)|[\x00-\x08]")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Wording:
    """The page's texts, empty where the researcher gave none.

    Attributes:
        ends: What 0 and 10 mean, for every scale in order.
        given: The names of the options that were given.
    """

    product: str
    ends: dict[str, tuple[str, str]]
    instructions: str
    consent: str
    given: list[str]


def read_wording(
    scales: list[str], product: str | None, ends: Ends, instructions: Text, consent: Text
) -> Wording:
    options = {"product": product, "ends": ends, "instructions": instructions, "consent": consent}
    return Wording(
        " ".join((product or "").split()),
        _ends_by_scale(scales, ends or ()),
        _text(instructions, "--instructions"),
        _text(consent, "--consent"),
        [name for name, value in options.items() if value],
    )


def _ends_by_scale(scales: list[str], ends: Ends) -> dict[str, tuple[str, str]]:
    stated: list[tuple[str, str | Sequence[str]]]
    if isinstance(ends, Mapping):
        stated = list(ends.items())
    else:
        entries = [ends] if isinstance(ends, str) else ends or ()
        stated = [entry.rpartition("=")[::2] for entry in entries]
    # The empty name stands for every scale that has no ends of its own.
    known, found = {"", *map(plain_name, scales)}, {}
    for scale, meanings in stated:
        if (name := plain_name(scale)) not in known:
            raise MovierevError(f"--ends names {scale!r}, but the scales are {', '.join(scales)}.")
        if len(words := split_names(meanings)) != 2:
            raise MovierevError(
                f"--ends needs what 0 and 10 mean, with one comma between, not {meanings!r}. "
                f'Write "poor,excellent" for all scales, or "{scales[0]}=poor,excellent" for one.'
            )
        if name in found:
            raise MovierevError(f"--ends is given twice for {scale or 'all scales'}.")
        found[name] = (words[0], words[1])
    return {scale: found.get(plain_name(scale), found.get("", _USUAL_ENDS)) for scale in scales}


def _text(given: Text, option: str) -> str:
    if given is None:
        return ""
    # Unlike Path.is_file, this takes a text that is too long for a file name.
    is_file = os.path.isfile(given)  # noqa: PTH113
    if isinstance(given, str) and not (is_file or _FILE_NAME.fullmatch(given)):
        text = given
    else:
        text = _file_text(Path(given), option)
    if not text.strip():
        raise MovierevError(f"{option} has no text.")
    return "\n".join(text.strip().splitlines())


def _file_text(path: Path, option: str) -> str:
    try:
        text, encoding = decode(read_limited(path, _LONGEST_FILE))
    except MovierevError as error:
        raise MovierevError(f"{option} cannot read {path}: {error}") from error
    if _NOT_PLAIN.search(text):
        raise MovierevError(f"{option} needs plain text. Save {path} as a .txt file in UTF-8.")
    if not (text.isascii() or encoding.startswith("utf")):
        log.warning("%s was read as %s. If letters look wrong, save it as UTF-8.", path, encoding)
    return text
