"""docs/reference.md against the code."""

import inspect
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import movierev
from movierev.models import MODELS

REFERENCE = (Path(__file__).parents[1] / "docs" / "reference.md").read_text()
QUICK = {"models": "coin_flip,tallying,take_the_best,lda", "replications": 2, "jobs": 1}


def table_rows(text):
    return [line.strip("|").split("|") for line in text.splitlines() if line.startswith("| ")]


def quoted(text):
    return set(re.findall(r"`([\w.]+)`", text))


def test_every_function_is_listed_with_its_arguments():
    rows = table_rows(REFERENCE.partition("## Results")[0])
    groups = {row[0].strip(): row[1] for row in rows if "*" in row[0]}
    listed = {
        row[0].strip(" `"): quoted(re.sub(r"\*\w+\*", lambda group: groups[group[0]], row[1]))
        for row in rows
        if "`" in row[0]
    }
    functions = {name: getattr(movierev, name) for name in movierev.__all__}
    assert listed == {
        name: set(inspect.signature(function).parameters)
        for name, function in functions.items()
        if not inspect.isclass(function)
    }


@pytest.fixture
def results(small, few_variations):
    evaluation = movierev.evaluate(draws=2, **QUICK)
    items = pd.DataFrame(np.random.default_rng(0).random((20, 3)), columns=["a", "b", "c"])
    return [
        evaluation,
        evaluation.tradeoff,
        movierev.measure_flexibility(**QUICK),
        movierev.robustness(draws=2, top=16, cues="budget,imdb_score", **QUICK),
        movierev.compare(items, "a", repeats=3, **QUICK),
        movierev.choices(movierev.design(3, simulate="tallying"), **QUICK),
        movierev.strategies(
            movierev.design(3, simulate="tallying"), validities=[0.9, 0.8, 0.7, 0.6], simulations=10
        ),
    ]


def test_every_table_of_every_result_is_listed_with_its_columns(results):
    listed = {
        name: set().union(*(quoted(row[0]) for row in table_rows(body))) - set(MODELS)
        for heading, body in re.findall(r"^### (.*)\n([^#]*)", REFERENCE.replace(".md#", ""), re.M)
        for name in quoted(heading)
    }
    one_each = {*MODELS, *results[0].selection.cues}
    assert listed == {
        f"{type(result).__name__}.{name}": set(table.columns) - one_each
        for result in results
        for name, table in inspect.getmembers(result, lambda it: isinstance(it, pd.DataFrame))
        if not name.startswith("_")
    }
