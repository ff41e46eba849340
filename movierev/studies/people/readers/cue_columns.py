"""Which columns of a table of choices describe the options: in pairs, or as differences."""

import logging
import re
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from string import ascii_letters, ascii_lowercase, ascii_uppercase
from typing import NamedTuple

import numpy as np

from movierev.errors import MovierevError, unknown_name
from movierev.names import split_names
from movierev.tabular.columns import is_named_id, is_numeric
from movierev.tabular.grid import Grid, plain_name

Sides = tuple[str, str]

# How two options are marked, and the marks that would show a longer series such as x0 to x3.
_SIDES: dict[Sides, Sequence[str]] = {
    ("a", "b"): ("c",),
    ("1", "2"): ("0", "3"),
    ("0", "1"): ("2",),
    ("l", "r"): (),
    ("left", "right"): ("middle", "centre", "center"),
    ("first", "second"): ("third",),
}
_WORD_FOR_OPTION = re.compile(r"(?i)(option|opt|alternative|alt|product|gamble|lottery)[ _.-]?$")
_OUTCOME = re.compile(r"(?i)chose|selected|picked|correct|(?<![a-z])rt$")
_OUTCOME_IF_BINARY = re.compile(r"(?i)choice|target")
_DIFFERENCE = re.compile(r"cue\d+_difference")
_HOW_TO_PAIR = "pairs of columns as FIRST:SECOND"
_MOST_LEVELS = 3
"""Text of more kinds names the options rather than describes them."""

log = logging.getLogger(__name__)


class CueColumns(NamedTuple):
    """The first option's column and the second's, or one column of differences."""

    columns: tuple[str, ...]
    sides: Sides | None = None


def find_cues(
    grid: Grid,
    given: str | Iterable[str] | None,
    taken: list[str],
    chosen: Collection[str],
    *,
    may_be_ambiguous: bool = False,
) -> dict[str, CueColumns]:
    """The cues by name. `chosen` are the marks that the choices hold, such as a and b."""
    columns = [column for column in grid.columns if column not in taken]
    readings = [_pairs_marked(columns, sides, chosen) for sides in _SIDES]
    usable = [
        {stem: cue for stem, cue in pairs.items() if describes(grid, stem, cue)}
        for pairs in readings
    ]

    def merit(pairs: dict[str, CueColumns]) -> tuple[bool, int]:
        marks = {mark for cue in pairs.values() for mark in cue.sides or ()}
        return bool(marks) and marks == set(chosen) and marks.isdisjoint("012"), len(pairs)

    # One way of marking the options holds for the whole table.
    attributes, rival, *_ = sorted(usable, key=merit, reverse=True)
    if given is not None:
        return _named(grid, split_names(given), taken, ChainMap(attributes, *readings), attributes)
    if rival and merit(rival) == merit(attributes) and not may_be_ambiguous:
        first, second = (" and ".join(next(iter(p.values())).columns) for p in (attributes, rival))
        raise MovierevError(
            f"The options could be {first}, or {second}. Name the {_HOW_TO_PAIR} with --cues."
        )
    if not attributes and (stated := list(filter(_DIFFERENCE.fullmatch, columns))):
        return _named(grid, stated, taken, {}, {})
    # A lone x1 and x2 with negative values are as likely two columns of differences.
    if len(attributes) > 1 or not all(_may_be_differences(grid, c) for c in attributes.values()):
        return attributes
    for cue in (cue for pairs in readings for cue in pairs.values() if not attributes):
        _require_numbers(grid, cue.columns)
    raise MovierevError(
        "No attributes come in pairs such as price1 and price2, and not every column is a cue: one "
        f"may give the answer away. With --cues, name {_HOW_TO_PAIR}, or columns of first minus "
        f"second. There are: {', '.join(columns[:40])}."
    )


def _require_numbers(grid: Grid, pair: Sequence[str]) -> None:
    values = {value for column in pair for value in grid.texts(column).unique() if value}
    if len(values) <= _MOST_LEVELS and all(_is_text(grid, column) for column in pair):
        raise MovierevError(
            f"{' and '.join(pair)} hold text ({', '.join(sorted(values))}), and a cue "
            "needs numbers. Write 1 where it speaks for the option and 0 where it does not, or "
            "name other --cues."
        )


def _is_text(grid: Grid, column: str) -> bool:
    return len(grid.known(column)) > 0 and not is_numeric(grid, column)


def cues_named(names: Iterable[str], cues: Mapping[str, CueColumns]) -> set[str]:
    """The cues that a user means, whatever the case and spacing."""
    by_plain_name = {plain_name(cue): cue for cue in cues}
    for name in names:
        if plain_name(name) not in by_plain_name:
            raise MovierevError(f"--lower-is-better: {unknown_name('cue', name, list(cues))}")
    return {name if name in cues else by_plain_name[plain_name(name)] for name in names}


def in_order_of_number(cues: list[str]) -> list[str]:
    """Cues whose names differ only in a number, by that number. Any others stay as they are."""
    parts = {cue: re.split(r"(\d+)", cue) for cue in cues}
    is_series = len({tuple(its[::2]) for its in parts.values()}) == 1
    return sorted(cues, key=lambda cue: list(map(int, parts[cue][1::2]))) if is_series else cues


def has_pairs(grid: Grid) -> bool:
    return any(_pairs_marked(grid.columns, sides, ()) for sides in _SIDES)


def _pairs_marked(
    columns: list[str], sides: Sides, chosen: Collection[str]
) -> dict[str, CueColumns]:
    """Columns whose names differ only in the mark."""
    by_name = {plain_name(column): column for column in columns}
    pairs, numbered = {}, {}
    for column in columns:
        for before, after in _around_mark(column, sides[0]):
            twin, *series = (
                by_name.get(plain_name(before + mark + after))
                for mark in (sides[1], *_SIDES[sides])
            )
            stem = _stem(before, after)
            if not twin or any(series):
                continue
            if any(map(str.isalpha, stem)):
                pairs[stem] = CueColumns((column, twin), sides)
            elif stem.isdigit() and not sides[0].isdigit():
                numbered[f"cue{stem}"] = CueColumns((column, twin), sides)
    # With only a1, a2, b1 and b2, the numbers mark the options unless the choices say otherwise.
    is_plain = len(numbered) > 2 or (bool(chosen) and set(chosen) <= set(sides))
    return pairs or (numbered if is_plain else {})


def _around_mark(name: str, side: str) -> Iterator[tuple[str, str]]:
    """The text before and after each place where `side` marks an option in a column's name."""
    for start in range(len(name)):
        end = start + len(side)
        before, mark, after = name[:start], name[start:end], name[end:]
        if mark.lower() != side:
            continue
        if side.isdigit():
            is_mark = _numbers_an_option(before, after)
        else:
            is_mark = len(side) > 1 or _letter_stands_apart(before, mark, after)
        if is_mark:
            yield before, after


def _numbers_an_option(before: str, after: str) -> bool:
    """As in 1_price, option1_price or price1. In cue1_left the number counts attributes."""
    if before[-1:].isdigit() or after[:1].isdigit():
        return False
    opens_name = not before or bool(_WORD_FOR_OPTION.search(before))
    return opens_name or not re.search(r"\w", after)


def _letter_stands_apart(before: str, letter: str, after: str) -> bool:
    """As in price_l or priceL, and not as in late and rate. Ha and Hb are plain enough too."""
    if letter in "aA" and not after:
        return True
    # Only Latin letters join it, since some scripts put no space before a mark.
    same_word = set(ascii_uppercase if letter.isupper() else ascii_letters)
    return before[-1:] not in same_word and after[:1] not in set(ascii_lowercase)


def _stem(before: str, after: str) -> str:
    """The attribute's name: "price" for "price (option A)"."""
    start = _WORD_FOR_OPTION.sub("", before).rstrip(" _.-([")
    return f"{start} {after.lstrip(' _.-)]')}".strip()


def describes(grid: Grid, stem: str, cue: CueColumns) -> bool:
    """Not text, an id, or a record of the answer."""
    if not all(is_numeric(grid, column) for column in cue.columns):
        return False
    values = grid.numbers(cue.columns[0], units=True)
    is_outcome = _OUTCOME.search(stem) or (
        _OUTCOME_IF_BINARY.search(stem) and values.nunique() <= 2
    )
    return not (is_outcome or is_named_id(stem, values))


def _may_be_differences(grid: Grid, cue: CueColumns) -> bool:
    numbered = cue.sides is None or cue.sides[0].isdigit()
    return numbered and any(np.min(grid.numbers(column)) < 0 for column in cue.columns)


def _named(
    grid: Grid,
    names: Sequence[str],
    taken: list[str],
    pairs: Mapping[str, CueColumns],
    attributes: dict[str, CueColumns],
) -> dict[str, CueColumns]:
    stems = {plain_name(stem): stem for stem in pairs}
    cues = {}
    for name in names:
        if name not in grid.columns and name.count(":") == 1:
            both = tuple(grid.column_named(column.strip()) for column in name.split(":"))
            cues[":".join(both)] = next(
                (c for c in pairs.values() if c.columns == both), CueColumns(both)
            )
        elif stem := stems.get(plain_name(name)):
            cues[stem] = pairs[stem]
        else:
            column = grid.column_named(name)
            _require_no_half(grid, column, attributes)
            cues[column] = CueColumns((column,))
    if not cues:
        raise MovierevError("--cues needs at least one cue.")
    for column in (column for cue in cues.values() for column in cue.columns if column in taken):
        raise MovierevError(f"{column} cannot be a cue too. Change --cues.")
    lone = [name for name, cue in cues.items() if len(cue.columns) == 1]
    if lone and not any(_may_be_differences(grid, cues[name]) for name in lone):
        log.warning(
            "%s: read as first minus second, yet never negative. If a column describes one option, "
            "name %s.",
            ", ".join(lone),
            _HOW_TO_PAIR,
        )
    return cues


def _require_no_half(grid: Grid, column: str, attributes: dict[str, CueColumns]) -> None:
    for stem, cue in attributes.items():
        if column in cue.columns and not _may_be_differences(grid, cue):
            raise MovierevError(
                f"{' and '.join(cue.columns)} look like the two options' {stem}. Write {stem} in "
                "--cues; if they are two columns of differences, rename them."
            )
