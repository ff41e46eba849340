"""Rows that would be among a year's top films, but still wait for their film."""

import pandas as pd

MOST_UNPLACED = 0.2
"""With a larger share of its top films unplaced, the rest of a year is no top list."""


def count_unplaced(
    waiting: pd.DataFrame, top: pd.DataFrame, ranking: str, size: int
) -> dict[int, int]:
    """By year, how many of the `size` highest on `ranking` are rows of `waiting`.

    A row is not counted if one of the films that it may be is in `top` with much the
    same gross, since that film is then not missing.
    """
    if ranking not in waiting:
        return {}
    placed = dict(zip(top["imdb_id"], top[ranking], strict=True))
    rows = waiting[waiting["year"].isin(top["year"])].dropna(subset=ranking)
    missing = [
        not any(0.5 < placed[film] / gross < 2 for film in films if film in placed)
        for films, gross in zip(rows["candidates"], rows[ranking], strict=True)
    ]
    both = pd.concat([top.assign(waits=False), rows.loc[missing].assign(waits=True)])
    highest = both.sort_values(ranking, ascending=False, kind="stable").groupby("year").head(size)
    counts = highest.groupby("year")["waits"].sum()
    return {
        int(year): int(count) for year, count in zip(counts.index, counts, strict=True) if count
    }
