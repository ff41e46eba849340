"""The two tables of films."""

import csv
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
    titles = table["title"].str.replace(r" \(\d{4}\)$", "", regex=True)
    return table.assign(
        title=titles.str.encode("ascii").str.decode("unicode_escape"),  # it has \xe9 for é
        runtime=minutes.where(minutes > 0),
        # It states no date, but has a film that opened on 22 July and lacks one of 29 July.
        observed_at="2011-07-28",
    )


def read_imdb5000(content: bytes) -> pd.DataFrame:
    table = pd.read_csv(io.BytesIO(content))
    return table.assign(movie_title=table["movie_title"].str.strip())
