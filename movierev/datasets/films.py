"""The two tables of films."""

import csv
import html
import io

import pandas as pd


def read_imdb2011(content: bytes) -> pd.DataFrame:
    table = pd.read_csv(
        io.BytesIO(content),
        sep="\t",
        quoting=csv.QUOTE_NONE,
        names=["imdb_id", "title", "year", "imdb_score", "imdb_votes", "runtime", "genres"],
    )
    minutes = table["runtime"].str.removesuffix(" mins.").astype("Int64")
    return table.assign(
        title=table["title"].str.replace(r" \(\d{4}[^()]*\)$", "", regex=True).map(html.unescape),
        runtime=minutes.where(minutes > 0),
    )


def read_imdb5000(content: bytes) -> pd.DataFrame:
    table = pd.read_csv(io.BytesIO(content))
    return table.assign(movie_title=table["movie_title"].str.strip())
