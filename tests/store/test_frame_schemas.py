import re
from pathlib import Path

import pandas as pd
import pytest
from pandera.errors import SchemaError, SchemaErrors

import movierev


def test_the_documented_example(capsys):
    page = (Path(__file__).parents[2] / "docs" / "warehouse.md").read_text(encoding="utf-8")
    code, printed = re.search(r"```python\n(.*?)```.*?```text\n(.*?)```", page, re.S).groups()
    exec(code, {})
    assert capsys.readouterr().out.split() == printed.split()


def test_our_own_tables_pass(small):
    assert len(movierev.movies_schema().validate(movierev.load_movies())) > 8000
    assert len(movierev.records_schema().validate(movierev.sql("FROM records"))) > 800


def test_a_frame_may_have_few_columns_others_and_unknowns():
    frame = pd.DataFrame({"imdb_votes": [5, None], "budget_usd": [2000.5, None], "mine": "x"})
    assert movierev.movies_schema().validate(frame).shape == (2, 3)


@pytest.mark.parametrize(
    "column",
    [{"imdb_score": 71}, {"imdb_votes": 1.5}, {"budget_usd": "lots"}, {"imdb_id": "172495"}],
)
def test_a_bad_value_in_a_frame_of_movies_fails(column):
    with pytest.raises(SchemaErrors, match=next(iter(column))):
        movierev.movies_schema().validate(pd.DataFrame([column]), lazy=True)


def test_records_are_judged_by_their_variable():
    frame = pd.DataFrame(
        {"variable": ["imdb_votes", "imdb_score", "title"], "value": [71, 7, None]}
    )
    assert len(movierev.records_schema().validate(frame)) == 3
    with pytest.raises(SchemaError, match="imdb_score is outside 1 to 10"):
        movierev.records_schema().validate(frame.assign(value=71))
