"""The headline follows from the answers, and a summary stays short."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import movierev
from movierev.report.views import document_of
from movierev.report.views.sections.opening import headline
from movierev.studies.answers import QUESTIONS, Answer


@pytest.mark.parametrize("verdicts", list(product(["yes", "no", "unclear"], repeat=3)))
def test_the_headline_claims_no_more_than_the_answers(verdicts):
    answers = {key: Answer("", it, "") for key, it in zip(QUESTIONS, verdicts, strict=True)}
    text = headline(answers, "here")
    assert text.startswith("The paper replicates here") == (set(verdicts) == {"yes"})
    assert text.startswith("The paper replicates") == ("yes" in verdicts)
    assert ("unclear" in text) == (set(verdicts) == {"unclear"})
    assert ("does not show" in text) == (verdicts[2] == "no")
    assert ("shows the reported peak" in text) == (verdicts[2] == "yes")


@pytest.mark.parametrize("study", ["compare", "choices"])
def test_with_21_models_a_summary_is_short_and_quotes_no_fitted_peak(study):
    quick = {"ranks": "paper", "jobs": 1}
    if study == "compare":
        items = pd.DataFrame(np.random.default_rng(0).random((16, 4)), columns=list("abcd"))
        result = movierev.compare(items, "a", repeats=2, pairs=10, **quick)
    else:
        result = movierev.choices(movierev.design(3, simulate="logistic"), **quick)
    lines = repr(result).splitlines()
    assert len(lines) <= 48 and max(map(len, lines)) <= 80
    assert result.evidence.peak is None
    hides = "could hide a decline" in result.answers["peak_replicates"].text
    assert hides == (result.evidence.decline.high > 0.1)
    assert [line for line in lines if "peak" in line or "bend" in line] == [
        line for line in lines if line.startswith("  There is no clear peak")
    ]
    assert "bend (no finding)" in set(document_of(result).tables["statistics_paper"].iloc[:, 0])
