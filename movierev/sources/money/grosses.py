"""Which gross a figure is, going by the words beside it."""

import re

from movierev.sources.money.amounts import LONGEST_TEXT, amount_record
from movierev.sources.money.currencies import currency_code, names_a_country
from movierev.sources.records import Film, Record

DOMESTIC = "gross_domestic"
WORLDWIDE = "gross_worldwide"

# Words that leave a sum whole. Any other word may narrow it, so it sets the figure aside.
_NEUTRAL = re.compile(
    r"\b(?:est|estimat(?:ed?|ion)|approx|approximately|c|ca|circa|reported(?:ly)?"
    r"|see (?:below|text)|total|cumulative|lifetime|gross|earnings|box"
    r"|office|theatrical|as of|to date|in|the|and|only|nominal|unadjusted|\d+"
    r"|(?:original|initial|first) (?:theatrical )?(?:release|run)|original|all releases"
    r"|including re ?releases?|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_EVERYWHERE = re.compile(r"world ?wide|world|global(?:ly)?|ww")
_AT_HOME = re.compile(
    r"(?:(?:usa?|united states|north american?|domestic(?:ally)?) ?)+(?:can|canada)?"
    r"|canada (?:usa?|united states)"
)


def gross_record(
    film: Film, figure: str, qualifier: str, unqualified: str | None, country: str = ""
) -> Record:
    """The gross that `qualifier` names. One that names no territory is `unqualified`, if given."""
    territory = narrowing_words(qualifier)
    # "¥900 million (China)" is in yuan, wherever the film is from.
    places = qualifier if names_a_country(qualifier) else country
    if _EVERYWHERE.fullmatch(territory):
        return amount_record(film, WORLDWIDE, figure, places)
    if _AT_HOME.fullmatch(territory):
        return amount_record(film, DOMESTIC, figure, places)
    if not territory or currency_code(territory):
        record = amount_record(film, unqualified or WORLDWIDE, figure, places)
        return record if unqualified else set_aside(record, "the gross names no territory")
    reason = f"not a whole domestic or worldwide gross ({territory})"
    return set_aside(amount_record(film, WORLDWIDE, figure, places), reason)


def narrowing_words(qualifier: str) -> str:
    """Those that may make a figure less than the whole, in lower case."""
    plain = re.sub(r"[\W_]+", " ", qualifier[:LONGEST_TEXT].replace(".", "").lower())
    return " ".join(_NEUTRAL.sub(" ", plain).split())


def set_aside(record: Record, reason: str) -> Record:
    return record._replace(problem=reason)
