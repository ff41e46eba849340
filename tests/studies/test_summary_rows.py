import numpy as np
import pandas as pd
import pytest

import movierev
from movierev.studies.items.summary_rows import without_summary_rows
from movierev.tabular.grid import read_grid

_RNG = np.random.default_rng(0)
TOWNS = pd.DataFrame(
    {
        "people": _RNG.integers(10**5, 3 * 10**6, 12),
        "area": _RNG.uniform(100, 900, 12).round(1),
        "rent": _RNG.uniform(8, 20, 12).round(2),
    },
    pd.Index([f"town {letter}" for letter in "abcdefghijkl"], name="name"),
)
LINES = TOWNS.to_csv().splitlines()


def row(name, statistic, towns=TOWNS):
    return ",".join([name, *(f"{value:.2f}" for value in towns.agg(statistic))])


def kept(lines):
    grid, _ = without_summary_rows(read_grid("\n".join(lines).encode()), "towns.csv")
    return grid.cells["name"].tolist()


@pytest.mark.parametrize("place", [1, 6, 13])
@pytest.mark.parametrize("name", ["All cities", "Gesamt", "", "Deutschland"])
@pytest.mark.parametrize("statistic", ["sum", "mean"])
def test_a_summary_is_known_by_its_numbers_wherever_it_stands(place, name, statistic, caplog):
    assert kept([*LINES[:place], row(name, statistic), *LINES[place:]]) == list(TOWNS.index)
    assert f"line {place + 1} ({name or 'no name'})" in caplog.text


def test_blocks_of_statistics_and_subtotals():
    block = [row(f"x{it}", it) for it in ("sum", "mean", "median", "std", "min", "max")]
    assert kept(LINES + block) == kept([LINES[0], *block, *LINES[1:]]) == list(TOWNS.index)
    north, south = row("North", "sum", TOWNS[:5]), row("South", "sum", TOWNS[5:])
    below = [*LINES[:6], north, *LINES[6:], south]
    above = [LINES[0], north, *LINES[1:6], south, *LINES[6:]]
    assert kept(below) == kept(above) == kept([*below, row("Land", "sum")]) == list(TOWNS.index)


def test_names_suffice_at_an_end_and_elsewhere_the_row_is_named(caplog):
    footer = ["Mean,1000000,500,12", "Median,900000,480,11", "SD,300000,100,3"]
    assert kept(LINES + footer) == list(TOWNS.index)
    assert "Average" in kept([*LINES[:5], "Average,1000000,500,12", *LINES[5:]])
    assert "named like a summary: line 6 (Average)" in caplog.text


@pytest.mark.parametrize("name", ["Max", "SD", "Total Recall", "All Saints"])
def test_an_item_may_have_such_a_name(name):
    assert name in kept([*LINES, f"{name},1000000,500,12"])


def test_ordinary_items_are_kept(samples, published):
    tables = [pd.read_csv(samples / "tables" / "german_cities.csv")]
    tables += movierev.load_dataset("czerlinski1999-real").values()
    for table in tables:
        assert without_summary_rows(read_grid(table.to_csv(index=False).encode()), "")[1] == []


def test_coincidences_among_small_numbers_are_no_summaries():
    rng = np.random.default_rng(1)
    tables = [pd.DataFrame(rng.geometric(0.2, (8, 3))) for _ in range(30)]
    tables.append(pd.DataFrame(np.outer(np.arange(1, 10), [1, 10, 300])))
    for table in tables:
        text = table.add_prefix("cue").to_csv(index=False)
        assert without_summary_rows(read_grid(text.encode()), "")[1] == []


def test_the_result_is_that_of_the_clean_table_and_missing_is_unknown(tmp_path):
    def run(lines):
        (tmp_path / "towns.csv").write_text("\n".join(lines))
        return movierev.compare(tmp_path / "towns.csv", "people", models="lda", ranks="none")

    gap = [*LINES, "town m,5,,9"]
    clean = run(gap)
    messy = run([LINES[0], row("Total", "sum"), *LINES[1:], "town m,5,Missing,9"])
    assert messy.accuracy.equals(clean.accuracy)
    assert (messy.summary_rows, messy.counts.missing_values) == (["line 2 (Total)"], 1)
