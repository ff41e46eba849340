"""The scale and currency that a header states."""

import re
from dataclasses import dataclass

from movierev.sources.money.currencies import currency_code

SCALE_NAMES = {1e3: "thousands", 1e6: "millions", 1e9: "billions"}
_WORD = re.compile(r"(?:(?<![A-Za-z])[A-Z]{1,3})?[$¢-¥\u20a0-\u20bf৳฿]|[^\W_]+|%")
_ALSO_CODES = ("all", "cup", "mad", "pen", "top", "try")
_UNCLEAR_CURRENCY = re.compile(
    r"(?i)[^\W\d]*[^\w\s]|rs|kr|crores?|lakhs?|pesos?|rupees?|francs?|local"
)
SCALES = {
    word: scale
    for words, scale in {
        "k thousand thousands 000 000s": 1e3,
        "m mm mn mil mio million millions": 1e6,
        "bn billion billions": 1e9,
    }.items()
    for word in words.split()
}


@dataclass(frozen=True)
class ColumnMeaning:
    """A column, with the units that its header or an option states."""

    column: str
    currency: str | None = None
    scale: float = 1
    is_stated: bool = False
    """The user has said what it holds."""


def split_units(column: str) -> tuple[str, ColumnMeaning]:
    """'Budget ($M)' is a budget in millions of dollars."""
    text = re.sub(r"\((?!000)\d+\)$", "", column)
    name, currency, scale = list[str](), None, 1.0
    for word in _WORD.findall(text):
        if word == "%":
            name.append("percent")
        elif (name or not word.isalnum()) and (stated := _currency(word)):
            # In "CAD $" the code says which dollar.
            currency = stated if currency in (None, "USD") else currency
        elif name and word.lower() in SCALES:
            scale = SCALES[word.lower()]
        else:
            name.append(word.lower())
    joining = ("in", "of") if currency or scale > 1 else ()
    return "".join(word for word in name if word not in joining), ColumnMeaning(
        column, currency, scale
    )


def _currency(word: str) -> str | None:
    """One that is unclear keeps its own spelling, so that it never passes for dollars."""
    code = None if word.lower() in _ALSO_CODES else currency_code(word.upper())
    return code or (word if _UNCLEAR_CURRENCY.fullmatch(word) else None)
