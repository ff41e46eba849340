import pandas as pd
import pytest

from movierev.report.views.sections.specifications import learning_finding

AHEAD = "With 1,000 training pairs, MARS is 5.0 points above any heuristic"


@pytest.mark.parametrize(
    ("mars", "expected"),
    [
        ([0.6, 0.701, 0.75], f"{AHEAD}. A heuristic is best with 10, and trails by 0.1 with 80."),
        ([0.8, 0.6, 0.75], f"{AHEAD}. A heuristic is best with 80."),
        ([0.8, 0.8, 0.75], f"{AHEAD}, and none is best with fewer."),
        ([0.8, 0.8, 0.6], "A heuristic is still best with 1,000 training pairs."),
    ],
)
def test_the_sentence_gives_the_size_of_each_lead(mars, expected):
    curves = pd.DataFrame({"tallying": 0.7, "mars": mars}, index=[10, 80, 1000])
    assert learning_finding(curves) == expected
