"""What `status` prints."""

import shlex
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import Any

from movierev.escaping import printable
from movierev.report.render.terminal import aligned, paragraph
from movierev.store.status import FULL_YEAR, Rows

_SHOWN = 5
_SHORT_NAMES = {
    "gross_domestic": "US $",
    "gross_worldwide": "world $",
    "imdb_score": "score",
    "imdb_votes": "votes",
    "critic_reviews": "critics",
    "facebook_likes": "likes",
    "search_hits": "hits",
    "facebook_fans": "fans",
    "wikipedia_views": "views",
    "wikipedia_hits": "wiki",
    "runtime": "mins",
    "release_date": "date",
    "certificate": "cert",
    "opening_weekend": "opening $",
}


def status_text(sections: dict[str, Rows]) -> str:
    parts = _film(sections) if "film" in sections else _overview(sections)
    return "\n\n".join(filter(None, parts))


def _overview(sections: dict[str, Rows]) -> list[str]:
    found = {name: rows.records() for name, rows in sections.items()}
    if not found["collections"]:
        return ["The warehouse holds no films. Run `movierev ingest` to load the bundled ones."]
    counts = "; ".join(
        f"{variable} from {', then '.join(row['collection'] for row in rows)}"
        for variable, rows in groupby(found["counts_from"], lambda row: row["variable"])
    )
    return [
        _coverage(found["coverage"]),
        _section(
            "Sources",
            ["collection", "records", "observed", "from"],
            [
                [
                    row["collection"],
                    row["records"],
                    _period(row),
                    _cut("WITHDRAWN" if row["withdrawn"] else row["location"], 24),
                ]
                for row in found["collections"]
            ],
            shown=50,
        ),
        paragraph(f"`movies` takes {counts}.") if counts else "",
        _section(
            f"{len(found['conflicts']):,} conflicts: settle one with `movierev correct`",
            ["film", "variable", "chosen", "passed over"],
            [
                [
                    _cut(row["title"] or row["imdb_id"], 18),
                    row["variable"],
                    f"{_short(row['value'])} {row['source']}",
                    f"{_short(row['other_value'])} {row['other_source']}",
                ]
                for row in found["conflicts"]
            ],
        ),
        _waiting(found["waiting"], found["candidates"]),
        _unplaced(found["unplaced"]),
        _section(
            f"{sum(row['records'] for row in found['set_aside']):,} records are set aside",
            ["collection", "records", "why"],
            [
                [row["collection"], row["records"], _cut(row["problem"], 44)]
                for row in found["set_aside"]
            ],
        ),
        "All rows are in the tables conflicts, waiting, set_aside and decisions.",
        "\n".join(
            f"{gap['variable']} is unknown for {gap['films']:,} top films:\n  {gap['command']}"
            for gap in found["gaps"]
        ),
        "\n".join(
            f"The terms of {row['source']} require a purge by {row['due']}"
            f"{'. It is due now' if row['overdue'] else ''}:\n  {row['command']}"
            for row in found["purges"]
        ),
    ]


def _waiting(waiting: list[dict[str, Any]], candidates: list[dict[str, Any]]) -> str:
    """The largest grosses among the rows that have a candidate, and then among the others."""
    if not waiting:
        return ""
    lines = [f"{len(waiting):,} rows wait for their film: settle one with `movierev match`"]
    rows = {(row["title"], row["year"]): row for row in reversed(waiting)}
    in_order = dict.fromkeys(
        (row["title"], row["year"]) for row in sorted(waiting, key=lambda r: not r["candidates"])
    )
    for title, year in list(in_order)[:_SHOWN]:
        row = rows[title, year]
        gross = f", {_short(row['gross'])}" if row["gross"] else ""
        why = "" if row["candidates"] and year else f": {row['reason']}"
        lines.append(f"{title or 'A row'} ({year or 'no year'}){gross}{why}")
        its = {c["imdb_id"]: c for c in candidates if (c["title"], c["year"]) == (title, year)}
        for film in list(its.values())[:3]:
            us_gross = f", {_short(us)} in the US" if (us := film["gross_domestic_usd"]) else ""
            lines.append(f"  if it is {film['film_title']} ({film['film_year']}){us_gross}:")
            lines.append(f"    {_match_command(title, year, film['imdb_id'])}")
        if title and year:
            lines += ["  if it is a film of its own:", f"    {_match_command(title, year, None)}"]
    return "\n".join(map(printable, lines)) + ("\n..." if len(in_order) > _SHOWN else "")


def _unplaced(films: list[dict[str, Any]]) -> str:
    """For each reason, its count and its first films."""
    rows = []
    for reason in dict.fromkeys(film["reason"] for film in films):
        its = [film for film in films if film["reason"] == reason]
        rows += [
            [
                "" if place else f"{len(its):,} with {reason}",
                _cut(film["title"] or film["imdb_id"], 40),
                film["year"],
            ]
            for place, film in enumerate(its[:3])
        ]
    title = "Films that may be in a top 100, but cannot be ranked"
    table = _section(title, ["why", "first of them", "year"], rows, shown=len(rows))
    return table and f'{table}\nFor all: movierev sql "FROM unplaced_films(100)"'


def _match_command(title: str, year: int | None, film_id: str | None) -> str:
    options = [*(["--year", str(year)] if year else []), *([] if film_id else ["--own"])]
    named = [title, *filter(None, [film_id])]
    words = [*options, "--", *named] if title.startswith("-") else [*named, *options]
    return shlex.join(["movierev", "match", *words])


def _coverage(years: list[dict[str, Any]]) -> str:
    if not years:
        return "No film with a year is known yet."
    shown = [year for year in years if year["films"] >= FULL_YEAR] or years
    names = [name for name in years[0] if any(year[name] for year in shown)]
    # Eight columns fill a terminal's width.
    parts = [names[start : start + 8] for start in range(1, len(names), 8)]
    table = "\n\n".join(
        aligned(
            [_SHORT_NAMES.get(name, name) for name in ("year", *part)],
            [[year[name] for name in ("year", *part)] for year in shown],
        )
        for part in parts
    )
    strays = len(years) - len(shown)
    more = (
        f"\n{strays} more years have under {FULL_YEAR} films; --format csv lists them."
        if strays
        else ""
    )
    return f"Known values among each year's top films\n{table}{more}"


def _film(sections: dict[str, Rows]) -> list[str]:
    [film] = sections["film"].records()
    rank = f", number {film['rank']} by US gross" if film["rank"] else ""
    values = [
        [
            "*" if row.get("chosen") else "",
            row["variable"],
            _value(row),
            row["source"],
            _day(row["observed_at"]),
            row["why"],
        ]
        for row in sections["observations"].records() + sections["not_used"].records()
    ]
    decisions = [
        [
            _day(row["decided_at"]),
            ("undo " if row["undone"] else "") + row["kind"],
            row["variable"] or row["title"],
            row["reason"] or "",
        ]
        for row in sections["decisions"].records()
    ]
    return [
        printable(f"{film['title']} ({film['year']}), {film['imdb_id']}{rank}"),
        _section(
            "Values; * is in `movies`. --format json adds each one's file and checksum.",
            ["", "variable", "value", "source", "observed", "why"],
            sorted(values, key=lambda row: row[1]),
            shown=len(values),
        ),
        _section("Decisions", ["day", "kind", "about", "reason"], decisions, shown=len(decisions)),
    ]


def _section(
    title: str, header: list[str], rows: Sequence[Sequence[Any]], shown: int = _SHOWN
) -> str:
    if not rows:
        return ""
    return f"{title}\n{aligned(header, rows[:shown])}" + ("\n..." if len(rows) > shown else "")


def _value(row: dict[str, Any]) -> str:
    if row.get("label"):
        return _cut(row["label"], 24)
    if row["value"] is None:
        return "unknown" if row["source"] == "correction" else _cut(row["text"], 20)
    ends = "-".join(
        f"{end:,.13g}" for end in (row["value"], row.get("value_high")) if end is not None
    )
    return ends if row["currency"] in (None, "USD") else f"{ends} {row['currency']}"


def _short(value: float) -> str:
    return f"{value / 1e6:,.1f}M" if value >= 1e5 else f"{value:,g}"


def _day(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d}" if moment else "undated"


def _period(collection: dict[str, Any]) -> str:
    first, last = _day(collection["first_observed"]), _day(collection["last_observed"])
    return first if first == last else f"{first[:7]} to {last[:7]}"


def _cut(text: str | None, width: int) -> str:
    return f"{text[: width - 3]}..." if text and len(text) > width else text or ""
