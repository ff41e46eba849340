import numpy as np
import pandas as pd
import pytest

import movierev
from movierev import MovierevError
from movierev.tabular.columns import measurements, read_user_table


def numbers(frame, column):
    return measurements(read_user_table(frame).grid, column).tolist()


def test_no_row_is_taken_for_units_a_header_or_a_footer():
    frame = pd.DataFrame(
        {
            "name": ["first", "name", "b2", "c3", "Mean"],
            "note": [None, "note", "2", "3", None],
            "size": [np.nan, np.nan, 2, 3, 4],
        }
    )
    grid = read_user_table(frame).grid
    assert grid.texts("name").tolist() == frame["name"].tolist()
    assert grid.texts("size").tolist() == ["", "", "2", "3", "4"]


@pytest.mark.parametrize("dtype", [float, "Float64", object, "category"])
def test_numbers_are_taken_to_the_last_bit_whatever_the_text_beside_them(dtype):
    values = [1.234, 0.1 + 0.2, 5e-324, np.nan]
    frame = pd.DataFrame({"x": pd.Series(values, dtype=dtype), "text": ["1,5"] * 4})
    np.testing.assert_array_equal(numbers(frame, "x"), values)


@pytest.mark.parametrize("dtype", ["boolean", object, "Int64"])
def test_booleans_and_missing_values(dtype):
    frame = pd.DataFrame({"x": pd.Series([True, None, False], dtype=dtype)})
    np.testing.assert_array_equal(numbers(frame, "x"), [1, np.nan, 0])


def test_infinity_and_an_empty_frame_are_refused():
    with pytest.raises(MovierevError, match="Line 3 has 'inf' in column x"):
        numbers(pd.DataFrame({"x": [1, np.inf]}), "x")
    with pytest.raises(MovierevError, match="empty"):
        read_user_table(pd.DataFrame({"x": []}))


def test_any_labels_will_do_and_the_frame_is_left_alone():
    frame = pd.DataFrame([[1, 2, " a "], [3, 4, "b"]], index=[7, 7], columns=[0, "x", "x"])
    before = frame.copy()
    assert read_user_table(frame).grid.columns == ["0", "x", "x (3)"]
    assert numbers(frame, "0") == [1, 3]
    pd.testing.assert_frame_equal(frame, before)


def test_the_checksum_follows_the_content():
    frame = pd.DataFrame({"name": ["a", "b"], "x": [0.3, 1.0]})
    others = [frame.assign(x=[0.1 + 0.2, 1]), frame[::-1], frame.rename(columns={"x": "y"})]
    assert len({read_user_table(table).sha256 for table in [frame, *others]}) == 4
    assert read_user_table(frame.set_axis([5, 9])).sha256 == read_user_table(frame).sha256


@pytest.fixture
def as_frame_and_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(study, frame, **options):
        frame.to_csv("table.csv", index=False)
        options |= {"models": "take_the_best,tallying", "ranks": "none"}
        return [study(table, **options).accuracy for table in (frame, "table.csv")]

    return run


def test_compare_gives_a_frame_the_result_of_its_csv(as_frame_and_file):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(40, 3)), columns=["size", "a", "b"])
    frame = frame.assign(name=[f"item {n}" for n in range(40)], big=frame["size"] + frame["a"] > 0)
    frame.loc[5, "b"] = np.nan
    results = as_frame_and_file(movierev.compare, frame, criterion="size", repeats=3)
    pd.testing.assert_frame_equal(*results)


def test_choices_gives_a_frame_the_result_of_its_csv(as_frame_and_file):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((120, 4)), columns=["price1", "price2", "size1", "size2"])
    frame = frame.assign(
        participant=np.repeat([1, 2, 3], 40),
        day=np.tile(np.repeat(pd.to_datetime(["2020-01-01", "2020-01-02"]), 20), 3),
        choice=np.where(frame["size1"] > frame["size2"], 1.0, 2.0),
    )
    frame.loc[3, "choice"] = np.nan
    pd.testing.assert_frame_equal(*as_frame_and_file(movierev.choices, frame))
