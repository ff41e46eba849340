"""What an ingest did, in sentences and as rows for CSV and JSON."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from typing import Any

import pandas as pd

from movierev.escaping import printable
from movierev.report.render.terminal import labelled, paragraph
from movierev.report.wording import listed
from movierev.store.changes import Changes, IngestSummary
from movierev.years import format_years

_NAMED = 3
_GROSSES = {"gross_domestic": "US", "gross_worldwide": "worldwide"}

Note = tuple[str, list[str]]
"""A sentence, and the commands that it leads to, which are never wrapped."""


def ingest_text(summary: IngestSummary) -> str:
    parts = [paragraph(_heading(summary)), labelled(_facts(summary))]
    for sentence, commands in _notes(summary.changes):
        parts.append("\n  ".join([paragraph(sentence), *map(printable, commands)]))
    return "\n\n".join(parts)


def ingest_html(summary: IngestSummary) -> str:
    left = 'style="text-align: left; vertical-align: top"'
    rows = "".join(
        f"<tr><th {left}>{label}</th><td {left}>{escape(text)}</td></tr>"
        for label, text in _facts(summary)
    )
    notes = "".join(
        f"<p>{escape(sentence)}</p>" + "".join(f"<pre>{escape(line)}</pre>" for line in commands)
        for sentence, commands in _notes(summary.changes)
    )
    return f"<div><p>{escape(_heading(summary))}</p><table>{rows}</table>{notes}</div>"


def ingest_rows(summary: IngestSummary, *, lists: bool) -> pd.DataFrame:
    """Each collection's counts and, on every row, what holds for the ingest as a whole."""
    changes = summary.changes
    whole = {
        "top_100_entered": changes.entered,
        "top_100_left": changes.left,
        "notes": [" ".join([text, *commands]) for text, commands in _notes(changes)],
    }
    cells: dict[str, Any] = {
        name: [it if lists else "; ".join(it)] * len(summary) for name, it in whole.items()
    }
    return pd.DataFrame(summary).assign(**cells, dry_run=changes.dry_run)


def _heading(summary: IngestSummary) -> str:
    # A live source's only reply would stand here with its whole address.
    is_a_reply = summary["file"].str.startswith("https://")
    files = listed(list(summary["file"].mask(is_a_reply, summary["collection"])), most=4)
    if summary["collection"].str.startswith("bundled-").all():
        files = "the bundled films"
    if summary.changes.dry_run:
        return f"Dry run: nothing is written. Ingesting {files} would do this."
    if not summary["added"].any():
        return f"The warehouse already holds all of {files}."
    return f"Ingested {files}."


def _facts(summary: IngestSummary) -> Iterator[tuple[str, str]]:
    changes = summary.changes
    films = f"{changes.films_added:,} added"
    if changes.films_without_id:
        films += f" ({changes.films_without_id:,} with no IMDb id yet)"
    films += f", {changes.films_matched:,} matched to known films, "
    films += f"{changes.films_waiting:,} waiting."
    if changes.films_merged:
        films += f" {_counted(changes.films_merged, 'earlier film')} merged into others."
    if changes.films_doubted:
        doubted = _counted(changes.films_doubted, "earlier film")
        films += f" {doubted} with no id may be the same as another, and must now wait."
    if changes.films_waiting or changes.films_doubted:
        films += " A row waits while its film is in doubt; `movierev status` lists them."
    yield "Films", films
    yield "Filled", _values(changes, "filled")
    largest = "".join(
        f" The largest: {variable} of {film}, from ${was:,.0f} to ${now:,.0f}."
        for film, variable, was, now in changes.largest
    )
    yield "Changed", _values(changes, "changed") + largest
    if any(change == "lost" for change, _, _ in changes.values):
        yield "Now unknown", _values(changes, "lost") + " See `movierev status`."
    yield "Set aside", _set_aside(changes)
    yield "Top 100", _top(changes)


def _values(changes: Changes, wanted: str) -> str:
    counts = {variable: count for change, variable, count in changes.values if change == wanted}
    parts = ", ".join(f"{variable} {count:,}" for variable, count in counts.items())
    return f"{_counted(sum(counts.values()), 'value')}: {parts}." if counts else "No value."


def _set_aside(changes: Changes) -> str:
    if not changes.reasons:
        return "No value."
    parts = [f"{reason.rstrip('.')} ({count:,})" for reason, count in changes.reasons[:_NAMED]]
    if changes.reasons[_NAMED:]:
        parts.append("the table set_aside has the rest")
    total = sum(count for _, count in changes.reasons)
    return f"{_counted(total, 'value')}: {'; '.join(parts)}."


def _top(changes: Changes) -> str:
    sentences = [
        f"{_counted(len(films), 'film')} {verb}: {listed(films, most=_NAMED)}."
        for films, verb in ((changes.entered, "entered"), (changes.left, "left"))
        if films
    ]
    if changes.new_years:
        sentences.append(f"Ranked for the first time: {_years(changes.new_years)}.")
    for variable, name in _GROSSES.items():
        if years := [year for year, ranked_by in changes.reranked if ranked_by == variable]:
            sentences.append(f"Now ranked by {name} gross: {_years(years)}.")
    return " ".join(sentences) or "No film entered or left."


def _notes(changes: Changes) -> Iterator[Note]:
    silenced = defaultdict(list)
    for speaker, speaking_file, _, file, count in changes.overlaps:
        name = "its other version" if file == speaking_file else file
        silenced[speaker, speaking_file].append(f"{name} on {_counted(count, 'value')}")
    for (speaker, file), others in list(silenced.items())[:_NAMED]:
        yield (
            f"{file} ({speaker}) differs from {listed(others, most=_NAMED)}. With no date to say "
            f"which is newer, {file} speaks. To have another speak, ingest that one again with "
            "--as-of and the date of its values, or stop using this one:",
            [f"movierev withdraw {shlex.quote(speaker)}"],
        )
    if more := max(len(silenced) - _NAMED, 0):
        yield f"Elsewhere {_counted(more, 'more table')} won; `chosen` names each value's.", []
    if changes.mixed_counts:
        yield (
            f"`movies` now has {listed(changes.mixed_counts)} from several files, which counted at "
            "different times. An analysis takes each count from one file only.",
            [],
        )
    if changes.withdrawn:
        yield (
            "Some of this is withdrawn, and so is not used. To restore it, run this, or give the "
            "folder if you withdrew a snapshot:",
            [f"movierev withdraw --undo {shlex.quote(name)}" for name in changes.withdrawn],
        )
    for title, year, mine, other in changes.lookalikes[:_NAMED]:
        yield f"{title} ({year}) is {mine} here, but also known as {other}. Is the id mistyped?", []
    if changes.decisions_taken:
        yield "These decisions came with the snapshot, and hold:", changes.decisions_taken
    if changes.decisions_declined:
        yield (
            "These decisions of the snapshot do not hold, since yours and your own files come "
            "first. To adopt one, run it:",
            changes.decisions_declined,
        )


def _years(years: list[int]) -> str:
    return format_years(years).replace(",", ", ")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
