"""Tables as R, Stata and this field's papers write them."""

import pandas as pd
import pytest

from movierev import MovierevError
from movierev.tabular.columns import measured_columns, measurements, read_user_table


@pytest.fixture
def read(tmp_path):
    def grid(text):
        (tmp_path / "table.txt").write_text(text, encoding="utf-8")
        return read_user_table(tmp_path / "table.txt").grid

    return grid


@pytest.mark.parametrize(
    "text",
    [
        '"city" "size" "port"\n"1" "Tin Bay, Old" 1.5 1\n"2" "Ash" NA 0\n"3" "Elm" 30 1\n',
        "city\tsize\tport\n1\tTin Bay, Old\t1.5\t1\n2\tAsh\tNA\t0\n3\tElm\t30\t1\n",
        'city            size  port \n"Tin Bay, Old"   1.5     1\nAsh   NA   0\n  Elm   30   1\n',
    ],
)
def test_rs_tables_and_columns_parted_by_spaces_are_read(read, text):
    grid = read(text)
    assert grid.texts("city").tolist() == ["Tin Bay, Old", "Ash", "Elm"]
    assert measurements(grid, "size").fillna(-1).tolist() == [1.5, -1, 30]
    assert measurements(grid, "port").tolist() == [1, 0, 1]


def test_spaces_inside_names_part_nothing(read):
    assert read("film title,size\nTin Bay,1\nOld Ash,2\n").columns == ["film title", "size"]
    with pytest.raises(MovierevError, match="one column only"):
        read("film title\nTin Bay\nThe Old Ash Tree\nElm\n")


@pytest.mark.parametrize("version", [114, 118])
def test_a_stata_file_keeps_its_labels_and_their_numbers(tmp_path, version):
    frame = pd.DataFrame({"choice": pd.array([1, 2, None], "Int8"), "price": [1.5, None, 3]})
    labels = {"choice": {1: "left", 2: "right"}}
    frame.to_stata(tmp_path / "t.dta", write_index=False, version=version, value_labels=labels)
    grid = read_user_table(tmp_path / "t.dta").grid
    assert grid.texts("choice").tolist() == ["left", "right", ""]
    assert measurements(grid, "choice").fillna(-1).tolist() == [1, 2, -1]
    assert measurements(grid, "price").fillna(-1).tolist() == [1.5, -1, 3]


def test_signs_are_cues_even_in_a_column_of_minuses(read):
    grid = read("a1,b1,price\n+,-,5\n\u2212,-,-\n?,-,7\n")
    assert measurements(grid, "a1").fillna(0).tolist() == [1, -1, 0]
    assert measurements(grid, "b1").tolist() == [-1, -1, -1]
    assert measurements(grid, "price").isna().tolist() == [False, True, False]


def test_without_a_plus_a_dash_is_unknown(read):
    assert measured_columns(read("a,b\n-,1\n-,2\n")) == (["b"], {"a": "empty"})
