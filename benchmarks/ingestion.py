"""How ingestion grows with its input, on generated files."""

import shutil
import timeit
from functools import partial
from pathlib import Path

from bs4 import BeautifulSoup
from timing import MOVIEREV, SHARED, python, show, timed

from movierev.sources.pages.recognition import parse_page

_BASICS = """
COPY (
    SELECT
        printf('tt%08d', 10000000 + i) AS tconst,
        if(hash(i) % 16 = 0, 'movie', 'tvEpisode') AS titleType,
        if(i % 1000 = 0, '\\"', '') || 'Title ' || md5(i::VARCHAR)[:12] AS primaryTitle,
        primaryTitle AS originalTitle,
        0 AS isAdult,
        1920 + hash(i, 1) % 106 AS startYear,
        NULL AS endYear,
        20 + hash(i, 2) % 100 AS runtimeMinutes,
        'Comedy,Drama' AS genres
    FROM range({rows}) t(i)
) TO '{folder}/title.basics.tsv.gz' (DELIMITER '\\t', QUOTE '', NULLSTR '\\\\N');
COPY (
    SELECT
        printf('tt%08d', 10000000 + i) AS tconst,
        (10 + hash(i, 3) % 90) / 10 AS averageRating,
        5 + hash(i, 4) % 100000 AS numVotes
    FROM range(0, {rows}, 8) t(i)
) TO '{folder}/title.ratings.tsv.gz' (DELIMITER '\\t')
"""

_BARE_SCAN = """
SELECT count(*), max(primaryTitle)
FROM read_csv('{folder}/title.basics.tsv.gz',
    delim = '\\t', quote = '', escape = '', all_varchar = true)
WHERE titleType = 'movie'
"""

# A quarter of the rows have no id, and so are matched by title.
_TABLE = """
COPY (
    SELECT
        if(i % 4 = 0, NULL, printf('tt%08d', 10000000 + i)) AS imdb_id,
        'Title ' || md5(if(i % 4 = 0, i + 1, i)::VARCHAR)[:12] AS title,
        1990 + hash(i // 4) % 30 AS year,
        1000000 + hash(i, 1) % 200000000 AS budget,
        1000000 + hash(i, 2) % 500000000 AS domestic_gross,
        (10 + hash(i, 3) % 90) / 10 AS imdb_score,
        5 + hash(i, 4) % 100000 AS imdb_votes,
        1 + hash(i, 5) % 300 AS critic_reviews
    FROM range({rows}) t(i)
) TO '{folder}/films.csv'
"""

# As a box office list has it: no ids. 3,000 rows are bundled films, and the others' titles are
# made of those films' words.
_BOX_OFFICE_LIST = """
COPY (
    WITH vocabulary AS (
        SELECT flatten(list(string_split(title, ' ') ORDER BY imdb_id)) AS words FROM '{movies}'
    )
    (
        SELECT title, year, budget_usd AS budget, gross_domestic_usd AS domestic_gross
        FROM '{movies}' WHERE gross_domestic_usd IS NOT NULL ORDER BY hash(imdb_id) LIMIT 3000
    )
    UNION ALL
    SELECT
        array_to_string([words[(1 + hash(i, -n) % len(words))::INT] FOR n IN [1, 2, 3]], ' '),
        1990 + hash(i) % 35,
        1000000 + hash(i, 1) % 100000000, 1000000 + hash(i, 2) % 100000000
    FROM range({rows} - 3000) t(i), vocabulary
) TO '{folder}/list.csv'
"""


# Each is as large as movierev/limits.py allows. One emoji makes a text take four bytes a character.
_LARGEST = {
    "JSON of films": """
with open(path, "w", encoding="utf-8") as file:
    for n in range(limits.FILM_ROWS):
        row = {f"the figure {place}": n + place for place in range(9)}
        print(json.dumps({"title": f"\U0001f3ac {n}", **row}, ensure_ascii=False), file=file)
""",
    "JSON of nested cells": """
with open(path, "w") as file:
    for n in range(limits.JSON_VALUES // 10):
        file.write('{"title": "Film %d", "tags": ' % n + '{"a": ' * 8 + str(n) + "}" * 9 + "\\n")
""",
    "workbook": """
openpyxl.Workbook().save(empty := io.BytesIO())
with zipfile.ZipFile(empty) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
    for name in old.namelist():
        if not name.startswith("xl/worksheets/"):
            new.writestr(name, old.read(name))
    with new.open("xl/worksheets/sheet1.xml", "w") as sheet:
        sheet.write(b"<worksheet><sheetData>")
        for n in range(1, 1 + limits.TABLE_CELLS // 40):
            columns = (b"A", b"B", b"C", b"D", b"E", b"F", b"AN")
            cells = b"".join(b'<c r="%s%d"><v>%d</v></c>' % (c, n, n) for c in columns)
            sheet.write(b"<row>%s</row>" % cells)
        sheet.write(b"</sheetData></worksheet>")
""",
}
_IMPORTS = "import io, json, zipfile, openpyxl; from movierev import limits"


def duckdb(sql: str, **fields: object) -> tuple[str, ...]:
    return python(f'import duckdb; duckdb.execute("""{sql.format(**fields)}""").fetchall()')


def imdb_files(folder: Path) -> None:
    timings = {}
    for rows in (10_000, 12_000_000):
        files = folder / f"imdb-{rows}"
        files.mkdir()
        timed(*duckdb(_BASICS, rows=rows, folder=files))
        timings[rows] = timed(
            *MOVIEREV, "ingest", files, "--years", "2000-2010", "--home", files / "home"
        )
    scan, start_up = timed(*duckdb(_BARE_SCAN, folder=files), repeats=2), timings[10_000]
    show("bare DuckDB scan, 12 million IMDb rows", scan)
    show("ingest, 10,000 IMDb rows (start-up)", start_up)
    ratio = (timings[12_000_000].seconds - start_up.seconds) / scan.seconds
    show("ingest, 12 million IMDb rows", timings[12_000_000], f"start-up + {ratio:.2f} scans")


def tables(folder: Path) -> None:
    usual = {}
    for rows in (8_000, 80_000):
        files = folder / f"table-{rows}"
        files.mkdir()
        timed(*duckdb(_TABLE, rows=rows, folder=files))
        commands = {
            "ingest": ("ingest", files / "films.csv"),
            "sql FROM movies": ("sql", "FROM movies", "--format", "csv"),
        }
        for name, command in commands.items():
            timing = timed(*MOVIEREV, *command, "--home", files)
            growth = timing.seconds / usual.setdefault(name, timing.seconds)
            show(f"{name}, table of {rows:,} films", timing, f"{growth:.1f} x the first")


def long_table(folder: Path) -> None:
    timed(*duckdb(_TABLE, rows=300_000, folder=folder))
    timed(*MOVIEREV, "ingest", "--home", folder / "the bundled films")
    for home in ("an empty home", "the bundled films"):
        timing = timed(*MOVIEREV, "ingest", folder / "films.csv", "--home", folder / home)
        show(f"ingest, 300,000 films onto {home}", timing)


def million(folder: Path) -> None:
    timed(*duckdb(_TABLE, rows=1_000_000, folder=folder))
    timing = timed(*MOVIEREV, "ingest", folder / "films.csv", "--home", folder)
    show("ingest, 1,000,000 films onto an empty home", timing)


def snapshots(folder: Path) -> None:
    timed(*duckdb(_TABLE, rows=300_000, folder=folder))
    timed(*MOVIEREV, "ingest", folder / "films.csv", "--home", folder)
    pinned = folder / "pinned"
    timing = timed(*MOVIEREV, "snapshot", pinned, "--include-restricted", "--home", folder)
    size = f"records.csv has {(pinned / 'records.csv').stat().st_size / 2**20:.0f} MB"
    show("snapshot, 300,000 films", timing, size)
    show("ingest of that snapshot", timed(*MOVIEREV, "ingest", pinned, "--home", folder / "new"))


def largest_files(folder: Path) -> None:
    """Reading only: what a format needs is free again before any film is stored."""
    path = folder / "table"
    for name, code in _LARGEST.items():
        timed(*python(f"{_IMPORTS}; path = {str(path)!r}{code}"))
        read = f"read_grid(open({str(path)!r}, 'rb').read())"
        timing = timed(*python(f"from movierev.tabular.grid import read_grid; {read}"))
        show(f"read the largest {name}", timing)


def onto_bundled(folder: Path) -> None:
    movies = Path(__file__).parents[1] / "raw" / "snapshots" / "films" / "movies.csv"
    timed(*MOVIEREV, "ingest", "--home", folder / "bundled")
    for rows, repeats in {5_000: 3, 50_000: 1}.items():
        timed(*duckdb(_BOX_OFFICE_LIST, movies=movies, rows=rows, folder=folder))
        for command in ("ingest", "ingest --dry-run"):
            timings = []
            for repeat in range(repeats):
                home = shutil.copytree(folder / "bundled", folder / f"{command} {rows} {repeat}")
                timings.append(
                    timed(*MOVIEREV, *command.split(), folder / "list.csv", "--home", home)
                )
            best = min(timings, key=lambda timing: timing.seconds)
            show(f"{command}, {rows:,} rows onto the bundled films", best)


def pages(folder: Path) -> None:
    for page in sorted((SHARED / "samples" / "imdb_title").glob("next_*.html")):
        content = page.read_bytes()
        ours, tree = (
            min(timeit.repeat(parse, number=1, repeat=5))
            for parse in (
                partial(parse_page, content),
                partial(BeautifulSoup, content, "html.parser"),
            )
        )
        print(f"{page.name:58} {1000 * ours:6.1f} ms  {tree / ours:.0f} x faster than its tree")
