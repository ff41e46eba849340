"""Let the films already known confirm, explain or stop each column of a user's table."""

import logging
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from movierev.errors import MovierevError
from movierev.schema import Variable, variables
from movierev.sources.records import Film
from movierev.sources.tables.agreement import FEWEST_FILMS, Agreement
from movierev.sources.tables.cell_values import column_records, in_dollars, worldwide_sums
from movierev.sources.tables.column_meanings import (
    FOREIGN_GROSS,
    ColumnClaims,
    unclear_columns,
    vague_question,
)
from movierev.sources.tables.column_options import column_option
from movierev.sources.tables.header_units import SCALE_NAMES, ColumnMeaning
from movierev.tabular.grid import Grid

SAMPLED_FILMS = 400

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CheckedColumns:
    """The columns to store, by what they hold, and why each stopped one is not among them."""

    mapping: dict[str, ColumnMeaning]
    refusals: list[str]


def check_columns(
    grid: Grid, claims: ColumnClaims, films: Mapping[Any, Film], known: pd.DataFrame, insist: bool
) -> CheckedColumns:
    """`known` holds, by line, the values of the rows' films, with a column for each variable."""
    check = _ColumnCheck(grid, claims.named, films, known)
    check.mapping = {name: found for name, found in claims.named.items() if name not in variables()}
    for name, meaning in claims.named.items():
        if name in variables():
            check.named(variables()[name], meaning, insist and meaning.is_stated)
    questions = [
        question
        for meaning, names in claims.vague.items()
        if (question := check.vague(meaning, [variables()[name] for name in names]))
    ]
    if questions:
        raise unclear_columns([*questions, *check.refusals])
    check.share_found_scale()
    check.foreign_gross(insist)
    return CheckedColumns(check.mapping, check.refusals)


@dataclass(frozen=True)
class _Reading:
    """A column at the scale that suits one variable best."""

    meaning: ColumnMeaning
    agreement: Agreement

    def __str__(self) -> str:
        scale = self.meaning.scale
        return str(self.agreement) + (f", in {SCALE_NAMES[scale]}" if scale != 1 else "")


@dataclass
class _ColumnCheck:
    grid: Grid
    claimed: Mapping[str, ColumnMeaning]
    films: Mapping[Any, Film]
    known: pd.DataFrame
    mapping: dict[str, ColumnMeaning] = field(default_factory=dict)
    refusals: list[str] = field(default_factory=list)
    found_scales: dict[str, float] = field(default_factory=dict)
    """For each amount that known films speak for, its scale beyond the stated one."""

    def named(self, variable: Variable, meaning: ColumnMeaning, insist: bool) -> None:
        """A column whose header or option says what it holds."""
        if insist or variable.name not in self.known:
            self.mapping[variable.name] = meaning
            return
        own = self._reading(variable, meaning)
        rivals = self._rivals(variable, meaning)
        better = [r for r in rivals if own.agreement.is_refuted or r.agreement.beats(own.agreement)]
        # A count that grows is not a tenth of what it was, unless the user says that it is.
        has_shrunk = (
            variable.grows
            and not meaning.is_stated
            and own.agreement.films >= 5
            and own.agreement.typical_ratio < 0.1
        )
        if own.agreement.is_refuted or better or has_shrunk:
            self._refuse(meaning, own, better)
        else:
            self._take(meaning, own, is_news=own.meaning != meaning)

    def vague(self, meaning: ColumnMeaning, possible: list[Variable]) -> str | None:
        """A column such as `gross`. Returns the question, if only the user can settle it."""
        free = [v for v in possible if v.name not in self.mapping and self._could_hold(v, meaning)]
        readings = [self._reading(variable, meaning) for variable in free]
        clear = [reading for reading in readings if reading.agreement.is_clear]
        for reading in clear:
            if all(other is reading or reading.agreement.beats(other.agreement) for other in clear):
                self._take(meaning, reading, is_news=True)
                return None
        if left := [
            reading.agreement for reading in readings if not reading.agreement.is_ruled_out
        ]:
            hints = [str(one) for one in left if one.films and not one.variable.grows]
            evidence = f" (it {' and '.join(hints)})" if hints else ""
            return vague_question(meaning.column, [one.variable.name for one in left], evidence)
        if readings:
            nearest = max(readings, key=lambda reading: reading.agreement.matching.sum())
            rivals = self._rivals(nearest.agreement.variable, meaning)
            if not any(rival.agreement.variable.name in self.mapping for rival in rivals):
                self._refuse(meaning, nearest, rivals)
        return None

    def share_found_scale(self) -> None:
        """Amounts that no known film speaks for take the scale found for all the others."""
        amounts = [
            name for name in self.mapping if name in variables() and variables()[name].is_amount
        ]
        scales = set(self.found_scales.values())
        if len(scales) != 1 or scales == {1}:
            return
        scale = scales.pop()
        for name in amounts:
            meaning, variable = self.mapping[name], variables()[name]
            if name not in self.found_scales and meaning.scale == 1:
                scaled = replace(meaning, scale=scale)
                if self._values(variable, scaled, self.films).max() <= variable.maximum:
                    self.mapping[name] = scaled
                    log.info("%r is read in %s too.", meaning.column, SCALE_NAMES[scale])

    def foreign_gross(self, insist: bool) -> None:
        """It serves only to be added to the US gross, where the table has no worldwide one."""
        foreign = self.mapping.pop(FOREIGN_GROSS, None)
        domestic, worldwide = self.mapping.get("gross_domestic"), variables()["gross_worldwide"]
        if not foreign or not domestic or worldwide.name in self.mapping:
            return
        if foreign.scale == 1:
            foreign = replace(
                foreign,
                scale=domestic.scale
                if domestic.is_stated
                else self.found_scales.get("gross_domestic", 1),
            )
        mapping = self.mapping | {FOREIGN_GROSS: foreign}
        sums = worldwide_sums(self.grid, mapping, self._sample(worldwide))
        agreement = Agreement.between(worldwide, sums["value"], self._known(worldwide))
        if agreement.is_refuted and not (insist and foreign.is_stated):
            self.refusals.append(
                f"{foreign.column!r} is not stored: its sum with the US gross {agreement}. "
                f"If it is right, add {column_option(foreign.column, FOREIGN_GROSS)} --insist"
            )
        else:
            self.mapping = mapping

    def _take(self, given: ColumnMeaning, reading: _Reading, is_news: bool) -> None:
        name = reading.agreement.variable.name
        self.mapping[name] = reading.meaning
        if reading.agreement.variable.is_amount and reading.agreement.films >= FEWEST_FILMS:
            self.found_scales[name] = reading.meaning.scale / given.scale
        if is_news:
            log.info("%r %s.", reading.meaning.column, reading)

    def _refuse(self, meaning: ColumnMeaning, own: _Reading, better: list[_Reading]) -> None:
        column, variable = meaning.column, own.agreement.variable
        words = [f"{column!r} is not stored, because it disagrees with the known films: it {own}."]
        for reading in better[:1]:
            name = reading.agreement.variable.name
            scale = "" if reading.meaning == meaning else f":{SCALE_NAMES[reading.meaning.scale]}"
            words.append(f"It {reading}: add {column_option(column, name + scale)} for that.")
        ratio = own.agreement.typical_ratio
        if not better and variable.is_amount and abs(math.log(ratio)) > 0.05:
            words.append(
                f"Its amounts are typically {ratio:.3g} times the known ones, so they may be "
                "adjusted for inflation, in another currency, or of another territory."
            )
        elif not better and not variable.is_amount:
            words.append("It may be another site's.")
        option = column_option(column, variable.name)
        words.append(f"To store it as {variable.name} anyway, add {option} --insist")
        self.refusals.append(" ".join(words))

    def _rivals(self, variable: Variable, meaning: ColumnMeaning) -> list[_Reading]:
        """What else the column clearly is: another amount, or this one at another scale."""
        if not variable.is_amount:
            return []
        readings = [
            self._reading(other, replace(meaning, scale=1) if other == variable else meaning)
            for other in variables().values()
            if other.is_amount and other.name in self.known
            if other != variable or meaning.scale != 1
        ]
        return [reading for reading in readings if reading.agreement.is_clear]

    def _reading(self, variable: Variable, meaning: ColumnMeaning) -> _Reading:
        """At its stated scale, or else at the one that puts its amounts near the known ones."""
        sample, known = self._sample(variable), self._known(variable)

        def at(scale: float) -> _Reading:
            scaled = replace(meaning, scale=scale)
            values = self._values(variable, scaled, sample)
            return _Reading(scaled, Agreement.between(variable, values, known))

        given = at(meaning.scale)
        is_far_too_small = given.agreement.typical_ratio < 0.01
        if variable.is_amount and meaning.scale == 1 and is_far_too_small:
            for scale in (1e3, 1e6, 1e9):
                # Where a fraction is possible, 1,234 may turn out to be unreadable.
                with suppress(MovierevError):
                    agreement = (reading := at(scale)).agreement
                    near = (agreement.theirs / agreement.known).between(0.1, 10)
                    if agreement.films >= FEWEST_FILMS and near.mean() >= 0.75:
                        return reading
        return given

    def _could_hold(self, variable: Variable, meaning: ColumnMeaning) -> bool:
        """No answer would make a score of 85, or a column of zeros, worth storing."""
        if not variable.is_number:
            return False
        lines = self.grid.known(meaning.column).index[:SAMPLED_FILMS]
        first = {line: self.films[line] for line in lines}
        values = column_records(self.grid, {variable.name: meaning}, variable, first)["value"]
        return bool(values.median() <= variable.maximum)

    def _known(self, variable: Variable) -> "pd.Series[float]":
        if variable.name not in self.known:
            return pd.Series(dtype=float)
        return self.known[variable.name].dropna()

    def _sample(self, variable: Variable) -> dict[Any, Film]:
        """Known films from all over the table, and the same ones however it is sorted."""
        lines = sorted(self._known(variable).index, key=lambda line: str(self.films[line]))
        step = math.ceil(len(lines) / SAMPLED_FILMS) or 1
        return {line: self.films[line] for line in lines[::step]}

    def _values(
        self, variable: Variable, meaning: ColumnMeaning, films: Mapping[Any, Film]
    ) -> "pd.Series[float]":
        mapping = {**self.claimed, variable.name: meaning}
        return in_dollars(column_records(self.grid, mapping, variable, films))
