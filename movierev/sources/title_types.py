"""The words, in several languages, by which a source tells a film from television."""

import re

_FILM = re.compile(
    r"|movies?|feature(?:[ _-]?film)?|(?:kino|spiel|speel|kort|kurz|l[aå]ng)?film[es]?|documentary"
    r"|short(?:[ _-]?film)?|v|v[ií]d[eé]o|pel[ií]cula|long[- ]métrage|largometraje|lungometraggio"
    r"|longa-metragem|court[- ]métrage|corto(?:metraje|metraggio)?|curta(?:-metragem)?|elokuva"
    r"|фильм|фільм|映画|电影|電影|영화|फ़िल्म|फिल्म",
    re.IGNORECASE,
)
_OTHER = re.compile(r"(?i)\btv|tv\b|s[eé]rie|show|[eé]pisod|game|season|podcast")


def is_film_type(kind: str) -> bool:
    """No type at all counts as a film's."""
    return bool(_FILM.fullmatch(kind))


def is_title_type(word: str) -> bool:
    """Whether it is a type at all, and not a genre or a kind of release."""
    return is_film_type(word) or bool(_OTHER.search(word))
